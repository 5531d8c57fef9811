"""Containers skip a __hash__, __eq__ or __lt__ that only reads attributes. Nobody can tell."""
import bisect
import enum
import heapq
import random
import sys
import weakref
from dataclasses import dataclass

from support import raises

NAN = float("nan")
rng = random.Random(1)


@dataclass(frozen=True, order=True)
class Point:
    x: object
    y: object


@dataclass(frozen=True, slots=True)
class State:
    at: Point
    keys: frozenset


class Colour(enum.Enum):
    RED, GREEN = 1, 2


def written_by_hand():
    class Task:
        def __init__(self, rank, name):
            self.rank, self.name = rank, name

        def __hash__(self):
            return hash(self.rank)

        def __eq__(self, other):
            return isinstance(other, Task) and self.rank == other.rank and other.name == self.name

        def __lt__(self, other):
            return self.rank > other.rank

    return Task


class Pair:
    def __init__(self, a, b):
        self.a, self.b = a, b

    def __hash__(self):
        return hash((self.a, self.b))

    def __eq__(self, other):
        return isinstance(other, Pair) and (self.a, self.b) == (other.a, other.b)

    def __lt__(self, other):
        return (other.a, other.b) < (self.a, self.b)


Task = written_by_hand()
values = [0, 1, -1, 1.0, 2**70, "a", (1, 2), None, NAN, Colour.RED, frozenset("ab")]
for make in Point, Pair, Task, lambda x, y: State(Point(x, 0), frozenset([y])):
    items = [make(rng.choice(values), rng.choice(values)) for _ in range(300)]
    print(len(set(items)), len(dict.fromkeys(items)), sum(map(items.count, items)))
    assert all(hash((item,)) == hash((item.__hash__(),)) for item in items if abs(item.__hash__()) < 2**61 - 1)
for make in Point, Pair, Task:
    items = [make(rng.choice([0, 1, 2.5, 3]), rng.choice("ab")) for _ in range(40)]
    heap = items.copy()
    heapq.heapify(heap)
    print([[id(item) for item in items].index(id(x)) for x in sorted(items) + heap])
with raises(TypeError, "'<' not supported between instances of 'str' and 'int'"):
    sorted([Point(0, 1), Point(0, "a")])
assert {colour: colour.value for colour in Colour}[Colour.GREEN] == 2


def warm():
    seen = {Pair(1, 2)}
    assert all(Pair(1, 2) in seen and Pair(2, 1) not in seen for _ in range(50))
    return seen


def replaced(owner, name, value, check):
    seen, old = warm(), getattr(owner, name, None)
    setattr(owner, name, value)
    check(seen)
    setattr(owner, name, old) if old else delattr(owner, name)


def is_lost(seen):
    assert Pair(1, 2) not in seen


module = sys.modules[__name__]
replaced(Pair, "__hash__", lambda self: 5, is_lost)
replaced(Pair, "__eq__", lambda self, other: False, is_lost)
replaced(Pair.__hash__, "__code__", (lambda self: 5).__code__, is_lost)
replaced(module, "hash", lambda x: 5, is_lost)
replaced(module, "isinstance", lambda x, cls: False, is_lost)
replaced(Pair, "a", property(lambda self: 9, lambda self, value: None), is_lost)
replaced(Pair, "__getattribute__", lambda self, name: 9, is_lost)
del Pair.__getattribute__

warm()
partial = Pair(0, 0)
del partial.b
for use in (lambda: {partial}), (lambda: [Pair(1, 1)].count(partial)), (lambda: sorted([Pair(1, 1), partial])):
    with raises(AttributeError, "'Pair' object has no attribute 'b'"):
        use()


class Name(str):
    def __lt__(self, other):
        return len(self) < len(other)


class Length(float):
    pass


class Loose(int):
    __hash__ = int.__hash__

    def __ne__(self, other):
        return "differs"


class Aloof(int):
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, int.__hash__


Level = enum.IntEnum("Level", "LOW HIGH")
keys = [
    *values, Name("a"), Name("bb"), Length(1), Length("nan"), Loose(1), Aloof(1), Level.LOW, True, 1 + 0j, 1j,
    complex(NAN, 0), 1e300, 10**300, 2**53 + 1, float(2**53), b"a", (1.0, 2), (Loose(1), 2), len, [].append,
    Point(1, 2), Point(1.0, 2), Pair, rng.seed, rng.seed, weakref.ref(Pair), weakref.ref(Pair, id), weakref.ref(Task),
]
for a in keys:
    print(*((a == b, a != b, a in [b], a in {b}) for b in keys))
print(sorted([Name("bb"), Name("c"), Name("a")]), min("b", Name("aa")))
ladder = sorted(Point(rng.randrange(5), 0) for _ in range(30))
print([(bisect.bisect_left(ladder, step), bisect.bisect_right(ladder, step)) for step in ladder])

seen, calls = warm(), []
sys.setprofile(lambda frame, event, arg: event == "call" and calls.append(frame.f_code.co_name))
found = Pair(1, 2) in seen
sys.setprofile(None)
assert found and calls == ["__init__", "__hash__", "__eq__"], calls
