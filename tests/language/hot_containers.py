"""Short ways through sets, dicts, long ints and attributes give the same in hot code, when other operands turn up too."""

import functools
import itertools
import math
import zlib
from collections import OrderedDict

from outcomes import outcome


class Key:
    def __init__(self, n=0, *rest, **named):
        self.n = n
        self.others = rest, named

    @classmethod
    def made(cls, n):
        return cls.__name__, n

    def __hash__(self):
        return self.n

    def __eq__(self, other):
        return self.n == other

    def __repr__(self):
        return f"Key{self.n, *self.others}"


class Derived(Key):
    def __init__(self, *args, **named):
        super().__init__(*args, **named)
        self.others += super().__repr__.__func__ is Key.__repr__, super().__sizeof__.__self__ is self

    @classmethod
    def made(cls, *args):
        return super().made(*args)


class Holder:
    __slots__ = ("unset",)
    tools, limit = math, 3

    def method(self):
        return 1


class Meta(type):
    limit = property(lambda cls: "of the metaclass")


class Disguised:
    __class__ = int


class Recent(OrderedDict):
    pass


class Returning:
    def __init__(self, x):
        return x or None


def without(d, key):
    del d[key]
    return d


def moved(key):
    recent = Recent.fromkeys([1, 2, 9])
    recent.move_to_end(key)
    return list(recent)


def grouped(key):
    groups = {1: [0]}
    groups.setdefault(key, []).append(1)
    other = groups.get(2, [])
    other.append(2)
    return groups, other, groups.get(7, []) is groups.get(7, []), groups.setdefault((key, 3), {}), groups.setdefault(9)


@functools.lru_cache(4, typed=True)
def cached(*args, **named):
    return args, named


FEW, MANY = frozenset([1, 9, -2]), set(range(-8, 90, 8))
GRID = {(a, b): a * b for a in range(-2, 3) for b in range(-2, 3)} | {-1: "a", -2: "b", -(2**61) + 1: "c", 0: "d"}
ON_KEYS = """FEW - {x}; FEW | {x}; FEW & {x}; MANY - {x}; MANY | {x}; MANY & {x}; MANY - {x} - {8} - {16} - {24} - {32} - {40}
{x, 1, 17}; {x} | FEW; set() | {x}; MANY | set() | {x}; [k for k in FEW | {x}]; x in MANY; (x, 1) in {(1, 1), (-1, 1), (-2, 1)}
GRID.get(x); GRID.get((x, -1)); GRID[-2, x]; {x: 1, 9: 2}; {**{1: 0, 5: 1}, x: 2}; {**{1: 0}, **{x: 2, 3: 4}}
without({1: 2, -1: 3, 9: 4}, x); moved(x); grouped(x); cached(x, n=x); cached(x); Key(*[x, 2]); Key(**{"n": x, "m": 1})
type(Returning(*[x])).__name__; [1, 9, x, 1.0].count(x); (Key(1), 1).count(x); sum([x, 2]); Derived(x, m=2); Derived.made(x)
(1, 2)[:x == 1] + (x,); (x,)[:x == 9] + (3, 4)[:x != 0]; (1,) + (x if x == (1, 2) else (x, x))""", [1, 9, -1, -2, 0, 8], [1.0, True, Key(9), (1, 2), 2**70, -(2**61) + 1, -(2**61), []]
ON_INTS = """x * x * x; x + x + x + x + x; -x - x - x - x - x; x << 31; 1 << x % 70; x << 2000; x * -(2**31); -x; ~x; not x
x & -x; (x ^ 2**63) & ~x; 255 & ~x; (x & -x).bit_length(); bin(x); x << 1; 3 << x % 64
x.bit_length(); x.bit_count(); x.real; x.__class__; x.as_integer_ratio()""", [
    0, 3, -(2**31), 2**31, 2**61 - 1, -(2**61), 2**63, 10**40, -(10**40),
], [True, 2.5, 1e300, "s", None]
ON_OBJECTS = """isinstance(x, int); isinstance(x, (Key, dict)); isinstance(x, (Holder, (str,))); isinstance(x, (str, 3))
hasattr(type(x), "limit"); getattr(type(x), "limit", None); getattr(type(x), "method", 0) is Holder.method
x.tools.__name__; x.unset""", [Holder(), *(type(f"C{i}", (Holder,), {})() for i in range(9)), Key(), Recent()], [
    Disguised(), Meta("M", (), {"limit": 1})(), 1, "s",
]
ON_WORDS = ON_INTS[0], [0, 6, 2**63, 2**64 - 1, 2**62 + 8], [-4, 2**64, -(2**63), True, 2.5]

for sources, usual, odd in ON_KEYS, ON_INTS, ON_WORDS, ON_OBJECTS:
    for source in sources.replace("\n", "; ").split("; "):
        function = eval("lambda x: " + source)
        outcomes = [outcome(function, x) for x in usual * 20 + (usual + odd) * 10]
        print(source, zlib.crc32("".join(outcomes).encode()), [text[:60] for text in outcomes[-len(odd):]])


def walk(keys, change):
    seen = []
    for key in keys:
        seen.append(key)
        if len(seen) == 3:
            change(keys)
    return seen


def swap(keys):
    keys.remove(max(keys))
    keys.add(1)


for change in len, set.pop, swap, set.clear:
    print({outcome(walk, set(range(0, 400, step)), change) for step in [37, 7] * 40} == {
        outcome(walk, set(range(0, 400, step)), change) for step in (37, 7)
    }, outcome(walk, set(range(0, 400, 37)), change))


def drain(loop, *iterables):
    iterators = [iter(iterable) for iterable in iterables]
    return loop(*iterators), [list(iterator) for iterator in iterators]


SOURCES = "[1, 2, 3]; (4, 5); 'abcd'; b'xyz'; reversed([6, 7]); range(2, 9, 3); {8: 1}; {9: 2, 0: 1}.items(); {1: 2}.values()"
COMBINERS = "zip(x, y); zip(y, x, strict=True); zip(x, x); zip(x, y, iter('ab')); enumerate(zip(x, y), 5); enumerate(y)"
for combiner in COMBINERS.split("; "):
    outcomes = []
    for first, second in itertools.pairwise(SOURCES.split("; ") + ["'é'"]):
        loop = eval(f"lambda: drain(lambda x, y: [item for item in {combiner}], {first}, {second})")
        outcomes += sorted({outcome(loop) for _ in range(20)})
    print(combiner, outcomes)


# A loop over a dict passes its deleted entries, wherever they lie.
def weigh_entries(table):
    return sum([place * key + value for place, (key, value) in enumerate(table.items())])


for kept in (range(0, 200, 2), range(100), range(100, 200), (), (199,)):
    sparse = dict.fromkeys(range(200), 1)
    for key in set(sparse) - set(kept):
        del sparse[key]
    assert {weigh_entries(sparse) for _ in range(500)} == {sum(place * key + 1 for place, key in enumerate(kept))}
