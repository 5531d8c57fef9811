"""Calls and expressions that have short ways, with operands that change once they are hot."""
import math
import operator
from collections import namedtuple
from fractions import Fraction

Pair = namedtuple("Pair", "a b")


def show(function, *cases):
    for args in cases:
        outcomes = set()
        for _ in range(30):
            try:
                outcomes.add(repr(function(*args)))
            except Exception as error:
                outcomes.add(repr(error))
        print(*sorted(outcomes))


class Box:
    def take(self, a=0, b=0):
        return a, b


def empties(first, second):
    shared.clear()
    return first, second


def empty_while_spreading():
    shared[:] = [1], [2]
    return empties(*shared)


shared = []
show(lambda f, args: f(*args), (Box().take, [1]), (Box().take, [1, 2]), (Box().take, []), (Box().take, [1, 2, 3]), (max, [1, 2]),
     (Box.take, (None, 4)), (Pair, [1, 2]), (divmod, "ab"), (None, []), (len, 5))
show(lambda f, args: f(*args), (math.hypot, (3, 4)), (int, ("7",)), (Box().take, (1,)), (Box, (1,)), (dict, ()))
show(lambda a, b: math.hypot(*Pair(a, b)), (3, 4), ("x", 1))
show(empty_while_spreading, ())

show(lambda a, b, c: a + b + c, ("a", "b", "c"), ("", "é", "😀"), ("abcdefg", "hijklmnop", "q"), ("x" * 300, "y", "z"), ("a", "b", 1), ("ab", "", ""))
show(lambda a, b: a + "-" + b + "!", ("a", "b"), ("é" * 7, "c"), ("a", None))
show(lambda a, b: ((a, 1) < (b, 0), (a, 0) >= (b, 0)), (1, 2), (2, 1), (1, 1), (0.5, 1.5), (0.0, -0.0), (math.inf, math.inf), (math.nan, 1.0), (1, 1.5), ("a", 1))
show(lambda: (float("inf"), float(" -1_0.5 "), float("nan") is float("nan")), ())
show(lambda z: abs(z * 2), (3 + 4j,), (7e307 + 7e307j,), (1e-300j,), (complex(math.inf, 0),))
show(lambda n, s: n in s, (1, {1}), (9, {1}), (9, {1, 9}), (2, {2.0}), (-1, {-1}), (3, {1, 3} - {1}), (2**61 - 1, {0, 2**61 - 1}), (0, set()))

numbers = [1, 2, 3], (4, 5, 6), [0.5, 2**61 - 1, 0], [1, Fraction(1, 2), 3], [1, "a"], list(range(200))
for op in operator.mul, operator.floordiv:
    show(lambda a, b, op=op: (sum(map(op, a, b)), list(map(op, a, b))[:4], max(map(op, b, a))), *((a, b) for a in numbers for b in numbers))
for function in int, float, len, abs, str.upper, str:
    for items in "120", "9" * 70 + "x1", b"\x01z", ["1", "22"], [1, -2.5], ("3", "x", "4"), ["5" * 300, "6", None]:
        show(lambda f, x: list(map(f, x)), (function, items))
        rest = map(function, items)
        show(sum, (rest,))
        show(next, (rest, None))
source = iter([1, 2, 3, 4])
assert list(map(operator.add, source, source)) == [3, 7]
first, second = iter([1, 2, 3]), iter([1, 0, 5])
show(sum, (map(operator.floordiv, first, second),))


class Failure(ValueError):
    def __init__(self, text, *, code=0):
        self.code = code


class Table(dict):
    def __init__(self, result=None):
        return result


show(lambda cls, x: (cls(x), vars(cls(x))), (Failure, "a"), (Table, None), (Table, 1))
show(lambda: Failure("a", code=3).code, ())


def unpack(pair):
    a, b = pair
    return a, b


show(unpack, ("aé",), (b"ab",), ("a",), (b"abc",))
long = list(range(40))
show(lambda items, x: items.count(x), ([[1, 2], [1, 2.0], [1], [2, 1]], [1, 2]), ([long, long[:-1] + [0]], long[:]), ([[[math.nan]]], [[math.nan]]))
show(lambda a, b: (a,) == (b,), *((frozenset(a), frozenset(b)) for a, b in [("ab", "ba"), ("ab", "ac"), ([1], [1.0]), ([(1,)], [(1,)]), ([-1], [-2]), ("a", "")]))
