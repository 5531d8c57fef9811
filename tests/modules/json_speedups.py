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
