"""Sorting is stable for every kind of key, and survives comparisons that misbehave."""

import enum
import random
import zlib
from collections import namedtuple
from datetime import UTC, date, datetime, timedelta, timezone
from fractions import Fraction
from functools import cmp_to_key

from support import raises

rng = random.Random(2)
Row = namedtuple("Row", "first second")
KINDS = [
    lambda: rng.randint(-50, 50),
    lambda: rng.randint(-(2**70), 2**70),
    lambda: rng.choice([0.0, -0.0, 1e300, float("-inf"), rng.uniform(-1, 1)]),
    lambda: rng.choice([2**53 + rng.randint(0, 4), 2.0**53, 2.0**53 + 2, 1.5]),
    lambda: "shared prefix " + "".join(rng.choices("a\0é\ud800\U0001f600", k=rng.randint(0, 10))),
    lambda: (rng.randint(0, 5), rng.choice("abc"))[: rng.randint(1, 2)],
    lambda: Row(rng.choice(["x", "y", "xy"]), rng.random()),
    lambda: (rng.random() < 0.5, "x" * rng.randint(6, 9) + rng.choice(["", "\0", "a" * 70]), rng.choice([1, 1.0, 2**53 + 1])),
    lambda: (*[0] * 9, rng.randint(0, 3), None),
    lambda: (date(2024, 1, rng.randint(1, 3)), datetime(1, 1, 1, rng.randrange(5), fold=rng.randrange(2))),
    lambda: datetime(2024, 1, 1, rng.randrange(9), tzinfo=rng.choice([UTC, UTC, timezone(timedelta(hours=3))])),
    lambda: [rng.randint(0, 3), rng.randint(0, 3)],
]

by_operators = cmp_to_key(lambda a, b: (a > b) - (a < b))
for kind in KINDS:
    for size in (0, 1, 2, 10, 64, 700):
        keys = [kind() for _ in range(size)]
        for reverse in (False, True):
            order = sorted(range(size), key=keys.__getitem__, reverse=reverse)
            assert order == sorted(range(size), key=lambda i: by_operators(keys[i]), reverse=reverse)
            in_place = keys[:]
            in_place.sort(reverse=reverse)
            assert repr(in_place) == repr([keys[i] for i in order])
            print(order[:12])

mixed = [*range(200), "text", *range(200)]
with raises(TypeError):
    mixed.sort()
assert sorted(map(str, mixed)) == sorted(map(str, [*range(200), "text", *range(200)]))

changing = [3, 1, 2]
with raises(ValueError, "list modified during sort"):
    changing.sort(key=lambda item: changing.append(0) or changing.pop() or item)
assert changing == [1, 2, 3]


# With no total order, the result depends on which comparisons are made.
def show_partial_orders():
    rng = random.Random(7)
    nan = float("nan")

    def compare(a, b):
        asked.append((a, b))
        return a - b

    for length in [*range(14), 20, 40, 63] * 8:
        numbers = [rng.choice([nan, 0.5, 1, 2, 3.0, rng.random()]) for _ in range(length)]
        sets = [frozenset(rng.sample(range(4), rng.randrange(4))) for _ in range(length)]
        asked = []
        sorted([rng.randrange(1 + length // 3) for _ in range(length)], key=cmp_to_key(compare))
        places = range(length)
        results = [sorted(numbers), sorted(numbers, reverse=True), sorted(places, key=numbers.__getitem__)]
        print(length, zlib.crc32(repr([results, sorted(places, key=sets.__getitem__), asked]).encode()))


show_partial_orders()


# Long ints, subclasses of int and bytes are ranked by their beginnings, and compared where those tie.
class Level(enum.IntEnum):
    LOW, HIGH, HUGE = -1, 2, 2**70


class Backwards(int):
    def __lt__(self, other):
        return int(self) > int(other)


edges = [sign * (2**n + step) for sign in (1, -1) for n in (0, 51, 52, 53, 61, 63, 64, 128, 2047) for step in (-1, 0, 1)]
for pool in (
    [*edges, *Level, True],
    [n for n in edges if abs(n) < 2**200],
    [*Level, 0, 1],
    [2**64, 2**64 + 1, 1.5, Backwards(3)],
    [b"", b"\0", b"a", b"a\0", b"\xff" * 7, b"\xff" * 8, b"\xff" * 9 + b"a", b"\xff" * 9],
):
    for size in (5, 40):
        keys = rng.choices(pool, k=size)
        print(zlib.crc32(repr([sorted(range(size), key=keys.__getitem__), sorted(zip(keys, range(size)), reverse=True)]).encode()))
print([str(n) for n in (2**64 - 1, -(2**63) - 1, 10**19, 10**20, 10**20 + 7, -(10**38), 10**19 * 2**64 - 1, 10**19 * 2**64)])
print([hash(x) for x in (5e-324, -2.5e-310, 2.2250738585072014e-308, 0.1, -1.5, 2.0**61, 1e300, 2**122 - 1, 2**64 + 2**61 - 9)])
assert [0.0, 1.5].index(-0.0) == 0 and 2.5 not in [1.5, 3.5] and (2**64,) == (int("18446744073709551616"),) != (2**64 + 1,)

# A long list that is in order but for its end.
for tail in ([3], [200, -1, 50.0, 50], [True] * 8, [1] * 9, [2**70, Fraction(7)]):
    for reverse in (False, True):
        keys = sorted([n // 2 for n in range(150)], reverse=reverse) + tail
        print(zlib.crc32(repr([sorted(keys, reverse=reverse), sorted(range(len(keys)), key=keys.__getitem__, reverse=reverse)]).encode()))
with raises(TypeError):
    sorted([*range(100), 5, "text"])
