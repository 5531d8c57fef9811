"""Formats seeded templates with %, format and format_map and prints each outcome."""

import random

from support import raises

rng = random.Random(2)
VALUES = [0, -7, 255, 2**70, -(2**70), True, 1.5, -0.0, 1e100, float("inf"), float("nan"), "é", "tëxt", b"b", None]


def outcome(function, *args, **kwargs):
    try:
        return ascii(function(*args, **kwargs))
    except (TypeError, ValueError, LookupError, OverflowError, AttributeError) as error:
        return ascii(error)


for _ in range(3000):
    flags = "".join(rng.sample("-+ #0", rng.randrange(3)))
    template = (
        f"<%{flags}{rng.choice(['', '7', '*'])}{rng.choice(['', '.', '.3', '.*'])}{rng.choice('sradiuoxXeEfFgGcbz%')}>"
    )
    args = (*(rng.randint(-8, 8) for _ in range(template.count("*"))), rng.choice(VALUES))
    print(template, ascii(args), outcome(template.__mod__, args), outcome(template.encode().__mod__, args))

for _ in range(1500):
    template = "".join(rng.choices(["%", "%", "(a)", "(b)", "(", "s", "%s", "*", "l"], k=rng.randrange(5)))
    args = rng.choice([(), (1,), (1, 2), 1, "x", [], {"a": 1}])
    print(template, args, outcome(template.__mod__, args))

PIECES = ["{", "{", "}", "}", "{}", "{0}", "0", "1", "a", ".real", "[0]", "!r", "!a", "!x", ":", "^5", ".2", "{a}"]
for _ in range(3000):
    template = "{" + "".join(rng.choices(PIECES, k=rng.randrange(5))) + "}"
    print(template, outcome(template.format, "tëxt", 4, a=3), outcome(template.format_map, {"a": 3}))

assert f"{'tëxt':€>6.3}" == "€€€tëx"
with raises(ValueError, "Sign not allowed in string format specifier"):
    format("a", "+")
with raises(MemoryError):
    "%*s" % (2**62, "")  # noqa: UP031
