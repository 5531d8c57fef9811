"""The names that every program can use."""

# These are slow to make, and no program changes them.
LASTING = """
import bisect, heapq, io, math, operator, random, re, struct, sys, types
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from decimal import Decimal
from enum import Enum, IntEnum, IntFlag
from functools import cached_property, lru_cache, partial
from itertools import count, cycle, islice
from operator import attrgetter
from xml.etree.ElementTree import Element
START, CENT, PRIME, FIXED = datetime(2020, 2, 28, 23), Decimal("0.01"), 2**127 - 1, frozenset((1, 2, 5))
PAIR, WORD = struct.Struct("<HH"), re.compile("(k)e?")
class Stack(list): pass
class Name(str): pass
class Real(float): pass
class Word(int):
    def __add__(self, other): return int(self) - other
Level, Flags = IntEnum("Level", "LOW MIDDLE HIGH"), IntFlag("Flags", "ONE TWO")
Pair = namedtuple("Pair", "x y")
@dataclass(frozen=True)
class Frozen:
    x: object
    y: object = 2
Side = Enum("Side", "LEFT RIGHT")
"""

# This runs afresh for each program.
FRESH = """
class Vec:
    __slots__ = ("x", "y")
    def __init__(self, x, y=1): self.x = x; self.y = y
    def __add__(self, other): return Vec(self.x + other.x, self.y - other.y)
    def __mul__(self, other):
        if isinstance(other, (Vec, Pair)): return NotImplemented
        return Vec(self.y, other) if isinstance(other, int) else Vec(other, self.x)
    def __rmul__(self, other): return Vec(self.x, other) if other else NotImplemented
    def __neg__(self): return Vec(self.y, self.x)
    def __abs__(self): return self.x
    def __getitem__(self, i): return self.y if i else self.x
    def __repr__(self): return f"Vec({self.x}, {self.y})"
    @property
    def both(self): return self.x + self.y
    def pick(self, flag): return self.x if flag else self.y
class Box:
    scale = 2
    __match_args__ = ("y", "x")
    def __init__(self, x, y): self.y = y; self.x = x
    def __repr__(self): return f"Box({self.x}, {self.y})"
    def pick(self, flag): return self.scale * self.x if flag else None or self.y
class Crate(Box):
    def __init__(self, x, y): super().__init__(y, x); log.append(0)
    def __add__(self, other): log.append(1); return other
    def __enter__(self): return self.x
    def __exit__(self, kind, error, traceback): log.append(kind is None)
    @classmethod
    def of(cls, x): return cls(x, 1)
    @staticmethod
    def twice(x): return x * 2
def steps(n, k):
    for i in range(n % 5):
        try: yield i * k
        finally: log.append(i)
def relay(n, k):
    yield (yield from chain(n, k))
def chain(n, k):
    yield from steps(n, k)
    return k
class Table(dict):
    def pick(self, flag): return len(self) if flag else 0.5
class Bare:
    x = y = 1
    def __repr__(self): return "Bare()"
def depth(n, k):
    return k if n % 8 < 1 else depth(n % 8 - 1, k) + depth(n % 8 // 2, 1)
def noisy(n):
    log.append(n)
    return n if n % 4 < 1 else noisy(n % 4 - 1)
def gather(first, *rest, last=3): return (rest or (first,))[-1] + last
def mixed(n, k):
    yield from range(n % 40)
    yield k
    yield n > 2
    log.append(2)
def counter(total):
    def add(n):
        nonlocal total
        total = (total + n) % 1000
        return total
    return add
def averager():
    total = 0
    while True: total = (total + (yield total)) % 512
def checked(n):
    if n % 5 == 0: raise ValueError(n)
    return n
def guarded(n):
    try: return checked(n)
    except ValueError as error: return -len(error.args)
    finally: log.append(8)
class Countdown:
    def __init__(self, n): self.n = n % 4
    def __iter__(self): return self
    def __len__(self): return self.n
    def __call__(self, k): return self.n + k
    def __eq__(self, other): return self.n == other.n
    def __lt__(self, other): return self.n < other.n
    def __contains__(self, k): return k == self.n
    def __next__(self):
        if not self.n: raise StopIteration
        self.n -= 1
        return self.n
async def ready(x): return x
async def both(x, y): return await ready(x) + await ready(y)
def finish(coroutine):
    try: coroutine.send(None)
    except StopIteration as stop: return stop.value
log, shared, tally, sink, scaled = [], 0, counter(0), averager(), Crate.twice
next(sink)
buffer, heap, grid, kept = bytearray(4), [5], [[0, 1], [2.5, 3]], Box(0, 0.5)
counts, groups, seen, line = Counter(), defaultdict(int), set(), deque(maxlen=3)
def advance(iterator): return next(iterator, 0)
@lru_cache(2)
def cached(n): return noisy(n)
rng, text, stream, ticks, wheel, letters = random.Random(1), io.StringIO(), io.BytesIO(b"stream"), count(), cycle((3, 1, 2)), cycle("aké")
pile, ranks, slots, recent, marks, cursor = [2, 7, 1], [1, 4], {1: 5}, OrderedDict(), {1, 3}, iter(range(99))
huge, column, chunk, element, current = 3**70, array("q", [1, 2, 3, 4]), bytearray(b"k"), Element("tag", k="v"), ContextVar("n", default=4)
holder, nests, shelves = Box([1], bytearray()), [[], [2]], defaultdict(list)
LIMIT, view, settings = 3, memoryview(buffer), types.ModuleType("settings")
settings.level = 1
def caller_line(): return sys._getframe(1).f_lineno
def caller_local(): return sys._getframe(1).f_locals.get("c", 0)
def set_caller_local(n): sys._getframe(1).f_locals["c"] = n
def handled(): return type(sys.exception()).__name__
def tuned(n=1): return n * 2
def bump_shared():
    global shared
    shared = shared % 50 + 1
    return 1
def rewrite(box, x):
    vars(box)["x"] = x % 99
    return 1
def rewrite_first(items):
    items.reverse()
    return 1
def early(n):
    for i in range(3):
        try:
            if i == n % 4: return i
        finally: log.append(i)
    return -1
def caught(function):
    try: return function()
    except Exception as error: return type(error).__name__, error.__traceback__.tb_next.tb_lineno
def interrupt(generator):
    next(generator, None)
    try: generator.throw(KeyError(1))
    except KeyError: return list(generator)
@contextmanager
def noting(x):
    try: yield x
    finally: log.append(handled())
class Slotted:
    __slots__ = "n",
    def __init__(self, n): object.__setattr__(self, "n", n)
    twice = property(lambda self: self.n * 2)
class Lazy:
    value = cached_property(lambda self: bump_shared())
class Fallback:
    def __getattr__(self, name): return len(name) + shared
def settle():
    state = repr((rng.random(), text.getvalue()[-9:], stream.tell(), next(ticks), next(wheel), next(letters), pile, ranks, slots, recent, sorted(marks), huge, column, chunk, holder, nests, shelves))
    del ranks[5:], column[4:], chunk[5:], holder.x[3:], holder.y[3:], nests[0][3:], nests[1][3:]
    for shelf in shelves.values(): del shelf[2:]
    pile[:] = [x % 99 for x in pile[:5]]
    for key in slots: slots[key] %= 99
    return state
"""
