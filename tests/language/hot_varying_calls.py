"""A hot call whose callee varies reaches the right one each time, and follows changes to them."""

import operator
import types
import zlib

OFFSET = 1


class Point:
    def __init__(self, x, y=0):
        self.x, self.y = x, y

    def __repr__(self):
        return f"{type(self).__name__}({self.x}, {self.y})"

    def shift(self, x, y=5):
        return self.x + x + y

    def scale(self, x, y, *, factor=2):
        return (x + y) * factor


class Pixel(Point):
    def __init__(self, x, y=0):
        super().__init__(x, -y)


class Odd(Point):
    def __new__(cls, x, y=0):
        return x


def add(x, y):
    return x + y + OFFSET


def adder(n):
    return lambda x, y, z=n: x + y + z + n


OPERANDS = (7, 2), (-7, 2), (7, -2), (1.5, 2), (2, 0), (2**61, 3), (1, 70)
# Each group of callees gets its own copy of this code, and so its own history.
CALLER = """
def call(callee, x, y):
    try:
        return callee(x, y), callee(x, y=3) if (x, y) == (7, 2) else None
    except Exception as error:
        return type(error).__name__
"""


def new_caller():
    namespace = {}
    exec(CALLER, namespace)
    return namespace["call"]


def survey(call, callees):
    for _ in range(1000):
        results = [call(callee, x, y) for callee in callees for x, y in OPERANDS]
    print(zlib.crc32(repr(results).encode()), results[1 :: len(OPERANDS)])


point = Point(100)
elsewhere = types.FunctionType(add.__code__, {"OFFSET": 1000})
groups = [
    [Point, Pixel],
    [Point, Pixel, Odd, complex, range],
    [add, adder(1), adder(2)],
    [point.shift, point.scale, Pixel(1).shift, types.MethodType(max, 4), Point.shift],
    [add, elsewhere, point.shift, Point, min, divmod, None, {}.get],
    [getattr(operator, name) for name in "add sub mul truediv floordiv mod lshift rshift and_ or_ xor".split()],
    [getattr(operator, name) for name in "lt le eq ne gt ge".split()],
]
callers = [new_caller() for _ in groups]
for call, group in zip(callers, groups):
    survey(call, group)

Pixel.__init__ = lambda self, x, y=0: Point.__init__(self, y, x)
Point.__new__ = lambda cls, *args, **kwargs: object.__new__(Pixel)
Point.shift.__defaults__, Point.scale.__kwdefaults__ = (6,), {"factor": 3}
add.__code__, OFFSET = (lambda x, y: x - y + OFFSET).__code__, 2
for call, group in zip(callers, groups):
    survey(call, group)
