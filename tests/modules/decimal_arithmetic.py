"""Prints the results and flags of seeded operations, which must be the oracle's."""

import decimal
import random
import sys
import zlib
from decimal import Context, Decimal

rng = random.Random(1)
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 150
ROUNDINGS = sorted(name for name in vars(decimal) if name.startswith("ROUND_"))
EDGES = [2**63, 2**64, 2**127, 2**128, 10**19, 10**28, 10**38, 5 * 10**27]


def number(spread=45):
    kind = rng.randrange(25)
    if kind == 0:
        return Decimal(rng.choice(["inf", "-inf", "nan", "-nan12", "snan3"]))
    elif kind < 3:
        digits = rng.choice([0, 1, 1, 5, 100, 1011])
    elif kind < 7:
        digits = rng.choice(EDGES) + rng.randint(-1, 1)
    else:
        digits = rng.randrange(10 ** rng.choice([1, 3, 9, 18, 20, 28, 28, 37, 39, 70]))
    exponent = rng.choice([0, -2, -len(str(digits)), rng.randint(-spread, spread)])
    return Decimal(f"{rng.choice('++-')}{digits}e{exponent}")


def context():
    limit = rng.choice([60, 999999, 999999])
    precision = rng.choice([1, 3, 9, 19, 28, 28, 28, 34, 36, 37, 50])
    return Context(precision, rng.choice(ROUNDINGS), -limit, limit, clamp=rng.randrange(5) == 0, traps=[])


def report(title, outcomes):
    if sys.argv[1:]:
        print(*(f"{title} {line}" for line in outcomes), sep="\n")
    else:
        print(title, zlib.crc32("".join(outcomes).encode()))


def compute(name, *operands):
    c = context()
    return f"{operands} {getattr(c, name)(*operands)} {c}"


for name in "abs minus plus normalize sqrt exp ln log10 logb next_plus next_minus to_integral_exact to_eng_string number_class".split():
    report(name, [compute(name, number()) for _ in range(ROUNDS)])
for name in """add subtract multiply divide divide_int remainder remainder_near divmod quantize compare compare_total
        max min_mag next_toward""".split():
    report(name, [compute(name, number(), number()) for _ in range(2 * ROUNDS)])
for name in "shift", "rotate", "scaleb":
    report(name, [compute(name, number(), rng.randint(-20, 20)) for _ in range(ROUNDS)])
report("fma", [compute("fma", number(), number(), number()) for _ in range(ROUNDS)])
report("power", [compute("power", Decimal(rng.randrange(-999, 9999)) / 1000, rng.randint(-15, 15)) for _ in range(ROUNDS)])
report("root", [compute("power", Decimal(rng.randrange(2, 10**9)) / 7, Decimal(rng.randrange(-50, 50)) / 13) for _ in range(ROUNDS)])
report("modular", [compute("power", rng.randint(-999, 999), rng.randrange(999), rng.randrange(999)) for _ in range(ROUNDS)])


def spec():
    start = rng.choice(["", "", "*<", "^", "é=", "+", "z", " ", "0", "+0"])
    width = rng.choice(["9", "20"] if start.endswith("0") else ["", "20"])
    return start + width + rng.choice(["", ",", "_"]) + rng.choice(["", ".0", ".2", ".9", ".7_"]) + rng.choice("eEfFgG%")


report("format", [f"{(x := number(12))} {(s := spec())} {x:{s}}" for _ in range(4 * ROUNDS)])
finite = [x for _ in range(ROUNDS) if (x := number()).is_finite()]
report("convert", [f"{x!r} {hash(x)} {int(x)} {round(x)} {float(x)} {Decimal(float(x))} {x.as_integer_ratio()} {x.as_tuple()}" for x in finite])
