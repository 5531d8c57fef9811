"""The built-in scanner and encoder agree with json's own Python versions."""

import _json
import collections
import enum
import json
import json.scanner
import random

from support import raises

assert json.scanner.make_scanner is _json.make_scanner
rng = random.Random(7)


def text():
    return "".join(rng.choices('ab "\\/\n\x00\x7f\xe9\u20ac\U0001f40d', k=rng.randrange(5)))


def document(depth):
    match rng.randrange(7 if depth else 5):
        case 0:
            return rng.choice([None, True, False])
        case 1:
            return rng.randrange(-(10 ** rng.randrange(25)), 1000)
        case 2:
            return rng.uniform(-1, 1) * 10.0 ** rng.randrange(-30, 30)
        case 3 | 4:
            return text()
        case 5:
            return [document(depth - 1) for _ in range(rng.randrange(4))]
    return {text(): document(depth - 1) for _ in range(rng.randrange(4))}


for _ in range(200):
    value = document(3)
    encoder = json.JSONEncoder(
        indent=rng.choice([None, 0, 2]),
        sort_keys=rng.random() < 0.5,
        ensure_ascii=rng.random() < 0.5,
    )
    encoded = encoder.encode(value)
    assert encoded == "".join(encoder.iterencode(value))
    assert json.loads(encoded) == value

for bad in ['["é", ]', '{"a": 1,}', '{"a" 1}', "{a}", "[1 2]", '"\\q"', '"\\u12"', '"a\n"', '"a', "-", "[", "01"]:
    try:
        json.loads(bad)
    except json.JSONDecodeError as error:
        print(error)
    else:
        raise AssertionError(bad)

assert json.loads('"\\ud83d\\udc0d\\ud83d\\u0041"') == "\U0001f40d\ud83dA"
assert json.loads('{"a": 1, "a": 2.5}', object_pairs_hook=tuple, parse_float=str) == (("a", 1), ("a", "2.5"))
assert json.JSONDecoder().raw_decode('"é" 1') == ("é", 3)

Level = enum.IntEnum("Level", "LOW")
assert json.dumps({Level.LOW: Level.LOW, None: 1.5, 2.5: ()}) == '{"1": 1, "null": 1.5, "2.5": []}'
assert json.dumps({10: 0, 9: 0}, sort_keys=True) == '{"9": 0, "10": 0}'
assert json.dumps({(): 1}, skipkeys=True, indent=1) == "{}"
ordered = collections.OrderedDict(a=1, b=2)
ordered.move_to_end("a")
assert json.dumps(ordered) == '{"b": 2, "a": 1}'

loop = []
loop.append(loop)
with raises(ValueError, "Circular reference detected"):
    json.dumps(loop)
with raises(RecursionError):
    json.dumps(loop, check_circular=False)
with raises(RecursionError):
    json.loads("[" * 1_000_000)
with raises(ValueError, "Out of range float values are not JSON compliant: inf"):
    json.dumps([1e999], allow_nan=False)
try:
    json.dumps({"k": [1, {2}]})
except TypeError as error:
    print(error.__notes__)

# The decoder guesses keys from earlier objects, which must never show.
rng = random.Random(8)
KEYS = ['"a"', '"ab"', '"\\u0061"', '"a\\""', '"é"', '""', '"a\\\\"', *(f'"k{n}"' for n in range(9))]
NUMBERS = "0 -0 -0.0 7 1.50 0.1 1e2 -12.5E-1 123456789012345678 1234567890123456789 9007199254740993.5".split()


def document(depth):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(NUMBERS)
    if rng.random() < 0.2:
        return f"[{document(depth - 1)}, {document(depth - 1)}]"
    keys = rng.choices(KEYS[:rng.choice([2, 7, 16])], k=rng.randrange(5))
    return "{" + ",".join(f"{key}: {document(depth - 1)}" for key in keys) + "}"


plain = json.JSONDecoder()
plain.scan_once = json.scanner.py_make_scanner(plain)
for _ in range(3000):
    source = document(3)
    assert repr(json.loads(source)) == repr(plain.decode(source)), source
first, second, third = json.loads("[" + ", ".join(['{"p": 1, "q": 2}'] * 5) + "]")[2:]
second["r"] = second.pop("p")
assert first == third == {"p": 1, "q": 2} and second == {"q": 2, "r": 1}
assert json.loads('[{"a": 1}]', object_hook=lambda d: json.loads('{"b": [2]}') | d) == [{"b": [2], "a": 1}]
