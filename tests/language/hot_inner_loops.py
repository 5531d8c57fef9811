"""Hot generator expressions, short loops and searches with a key do what cold ones do, and do it once."""

import collections
import decimal
import fractions
import io
import itertools
import math
import random
import sys
import threading
import traceback
import zlib

TURNS = 400
Point = collections.namedtuple("Point", "x y")


def outcome(function, *args):
    try:
        return repr(function(*args))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        return repr((error, [(frame.name, frame.lineno) for frame in frames]))


def check(source, usual, *unusual):
    """Warms a lambda on its usual arguments, and then gives a fresh copy of it each unusual one."""
    for args in unusual:
        function = eval(source)
        caller = eval("lambda f, args: f(*args)")
        results = [outcome(caller, function, args if turn % 100 == 99 else usual) for turn in range(TURNS)]
        assert len(set(results[:99])) == 1
        print(source, results[0], results[-1], zlib.crc32("".join(results).encode()))


def gappy():
    table = dict.fromkeys(range(9), 2)
    del table[0], table[4], table[8]
    return table


NUMBERS = [[], [1], [0.1] * 10, [1, 0.1, 2, True, 1e16, -1e16], [-0.0], [2**62, 2**62, 2**62], [2**70], [math.inf, 1.0], [1e308, 1e308, -1e308]]
NUMBERS += [[1.0, math.nan, 2.0], [2**53 + 1, 1.0, 2**53 + 1], [1, "k"], [1, None], (3, 4), [1j, 1], [fractions.Fraction(1, 3)], range(3), 5]
for consumer in "sum", "min", "max", "any", "all", "tuple", "list", "sorted", "next":
    for usual in [3, 1, 2], [0.1, 0.2, 0.3]:
        check(f"lambda items: {consumer}(x for x in items)", (usual,), *[(items,) for items in NUMBERS])
    check(f"lambda items, d: {consumer}(x // d for x in items if x)", ([3, 0, 2], 1), ([], 1), ([0], 1), ([1], 0), ([1.5], 1), (list(range(99)), 2))

check("lambda a, b: sum(x * y for x, y in zip(a, b))", ([1.5, 2.5], [2, 3]), ([1.5], [2, 3]), ([], []), ((1, 2), [3]), (iter([1, 2]), [1, 2]))
check("lambda a: [*zip(a, a)] + list(p for p in zip(a, a, reversed(a)))", ([1, 2],), ([],), ((1, 2, 3),), ("abc",), (range(3),))
check("lambda a, n: tuple(p for p in enumerate(a, n))", ("ab", 1), ("é!", 0), ("", 0), ("ab", 2**62), ("ab", -5), ("ab", 1.5), (b"ab", 0))
for view in "d", "d.keys()", "d.values()", "d.items()", "enumerate(d)", "zip(d.values(), range(9))", "enumerate(d.items())":
    check(f"lambda d: list(x for x in {view})", ({1: 2, 3: 4},), ({},), (gappy(),), (collections.OrderedDict(a=1),), (collections.Counter("ab"),))
sparse = set(range(300))
sparse.difference_update(range(1, 299))
check("lambda s: tuple(x for x in s)", ({1, 9, 7},), (set(),), (sparse,), ({1, 2, 3} & {2, 3},), (frozenset(range(0, 200, 7)),), (Point(1, 2),))
check("lambda rows: sum(x for row in rows for x in row if x > 1)", ([[1, 2], [3]],), ([[], []],), ([(1, 2), [3]],), ([[2], None],))
check("lambda rows: max(sum(x for x in row) for row in rows)", ([[1, 2], [3]],), ([],), ([[0.5], []],), ([["k"]],))
check("lambda n: sum(i for i in range(n, -n, -3))", (9,), (0,), (-4,), (10**5,))
check("lambda a, d: (next((x for x in a if x > 1), d), min((x for x in a), default=d), max((x for x in a), default=7))", ([1, 2], None), ([], 5), ([1], []))
check("lambda a: min((abs(x), x) for x in a)", ([2, -1, 1],), ([1.0, 1, True],), ([math.nan, 1],), ([decimal.Decimal(1), 2],))
check("lambda a: '-'.join(x.upper() for x in a)", (["a", "b"],), ([],), (["é"],), ([b"a"],), ([1],))
check("lambda a: sum(next(iter(x)) for x in a)", ([[1]],), ([[1], []],))

for search in "min", "max":
    check(f"lambda a, f: {search}(a, key=f)", ([2, -3, 3], abs), ([], abs), ([2, 1], None), ([1], 5), (7, abs), ("ab", ord), ([1, "k"], lambda x: x))
    check(f"lambda a: {search}(a, default=0, key=lambda x: (x % 2, 1 / x))", ([1, 2, 3],), ([],), ([1, 0],), ({4, 6},), ({5: 1},), ([math.nan, 1],))
    check(f"lambda d: {search}(d, key=d.__getitem__), {search}(d, key=d.get)".replace(": ", ": (", 1) + ")", ({"a": 1, "b": 2},), ({},), (gappy(),))
    check(f"lambda a, {search}={search}: {search}(range(3), key=a.__getitem__)", ([1, 3, 2],), ([1],), ([1, 3, 2], sorted), ((3, 2, 1),))


class Keyed(list):
    def sort_of(self, items, key):
        return "method", items, key(items)


# What only looks like such a search is an ordinary call.
for _ in range(TURNS):
    assert max([Keyed()]).sort_of([1], key=len) == ("method", [1], 1)
    assert eval("min([3, 1], key=abs)", {"min": lambda items, key: "own"}) == "own"
    assert max([1], key=lambda _: sys._getframe(1).f_code.co_name) == 1


def repeated(function, argument):
    return [outcome(function, argument) for _ in range(TURNS)]


# Nothing with an effect happens twice, although the last item sends machine code back.
def effects():
    log, stream, rng, counts, source, total = [], io.StringIO(), random.Random(1), collections.defaultdict(int), itertools.count(), 0
    box, shared = Keyed(), iter(list(range(10**4)))
    box.n = 0

    def bump():
        box.n += 1
        return 1

    for function in [
        lambda a: sum(len([log.append(x)]) + x for x in a),
        lambda a: sum(stream.write("x") + x for x in a),
        lambda a: sum(rng.getrandbits(4) + x for x in a),
        lambda a: sum(counts[len(counts)] + x for x in a),
        lambda a: sum(next(source) + x for x in a),
        lambda a: sum(bump() + x for x in a),
        lambda a: sum(x + y for x, y in zip(a, shared)),
    ]:
        for turn in range(TURNS):
            outcome(function, [1, 2, 3 if turn % 100 < 99 else None])
    for turn in range(TURNS):
        assert any((total := total + x) < 0 for x in (1, 2 if turn % 100 else 2.5)) is False
    print(len(log), stream.tell(), rng.random(), len(counts), next(source), box.n, next(shared), total)


effects()


# An object that the caller has just made is one object, inside the loop and after it.
def identities(n):
    made = Point(n, n)
    fresh = Keyed()
    copies = tuple((made, fresh) for _ in range(3))
    return all(pair[0] is made and pair[1] is fresh for pair in copies)


class Tally:
    def __init__(self):
        self.n = 0


def count_up(tally, items):
    for item in items:
        tally.n += item
    return tally


def spread(first):
    found = [first]
    for item in found:
        if len(found) < 6:
            found.append(item + 1)
    return found


def gcd(a, b):
    while b:
        a, b = b, a % b
    return a


def closures(n):
    def later():
        return n

    before = sum(n for _ in range(2))
    n += 1
    return before, later(), sum(n for _ in range(2))


lasting = Tally()
for turn in range(TURNS):
    step = 1 if turn % 100 < 99 else 0.5
    assert identities(turn)
    assert count_up(Tally(), (1, 2, step)).n == 3 + step
    count_up(lasting, (1, step))
    assert spread(step) == [step + i for i in range(6)]
    assert gcd(turn * step * 12, 18) == math.gcd(int(turn * step * 12), 18)
    assert closures(turn) == (2 * turn, turn + 1, 2 * turn + 2)
assert lasting.n == 2 * TURNS - 2


# A loop that waits for another thread sees what that does.
def wait(flag):
    while flag.n:
        pass


def check_and_wait(flag):
    if flag.n >= 0:
        wait(flag)


flag = Tally()
for _ in range(TURNS * 50):
    check_and_wait(flag)
flag.n = 1
threading.Timer(0.02, setattr, (flag, "n", 0)).start()
check_and_wait(flag)


# Tracing that a key function turns on for its caller starts with the next line.
def traced(turn, lines):
    def tracer(frame, event, _):
        lines.append((event, frame.f_lineno - frame.f_code.co_firstlineno))
        return tracer

    def key(x):
        if turn == TURNS - 1:
            sys._getframe(1).f_trace = tracer
            sys.settrace(lambda *_: None)
        return x

    least = min([2, 1], key=key)
    least += 1
    sys.settrace(None)
    return least


lines = []
assert {traced(turn, lines) for turn in range(TURNS)} == {2}
print(lines)
