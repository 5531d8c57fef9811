"""Each site runs long enough to specialize, and then what it assumed changes."""

import builtins
import operator
import random

from support import raises

OFTEN = range(600)

# One site for each operator sees every pair of operands, each many times in a row.
edge = 2**61
operands = [0, 1, -7, 3, 2**31, -(2**31), edge - 1, -edge, edge, 0.0, -2.5, 1e37, 1e-300, float("inf"), True]
for name, symbol in zip("add sub mul truediv floordiv mod and_ lt le eq ne gt ge".split(), "+ - * / // % & < <= == != > >=".split()):
    value, branch = eval(f"lambda a, b: a {symbol} b, lambda a, b: 1 if a {symbol} b else 0")
    constant = eval(f"lambda a, b: (a {symbol} 3, 1 if a {symbol} 3 else 0)")
    for a in operands:
        for b in operands:
            try:
                expected = getattr(operator, name)(a, b)
            except (TypeError, ZeroDivisionError) as error:
                with raises(type(error)):
                    value(a, b)
                continue
            for _ in range(20):
                assert repr(value(a, b)) == repr(expected) and branch(a, b) == bool(expected), (a, symbol, b)
            if b == 3:
                assert repr(constant(a, b)) == repr((expected, int(bool(expected))))


class Base:
    shared = 1

    def method(self):
        return "base"


class Derived(Base):
    def __init__(self):
        self.own = 2


def read(thing):
    for _ in OFTEN:
        seen = thing.shared, thing.own, thing.method()
    return seen


thing = Derived()
assert read(thing) == (1, 2, "base")
Base.shared = 3
Base.method = lambda self: "patched"
assert read(thing) == (3, 2, "patched")
Base.own = property(lambda self: "property")
thing.method = lambda: "instance"
assert read(thing) == (3, "property", "instance")
del Base.own
thing.__dict__["own"] = 4
Derived.shared = property(lambda self: 5)
assert read(thing) == (5, 4, "instance")
Base.__getattribute__ = lambda self, name: str
assert read(thing) == (str, str, "")
del Base.__getattribute__
thing.__class__ = Base
del thing.method
assert read(thing) == (3, 4, "patched")

# More shapes than a cache holds, in random order.
rng = random.Random(1)
things = []
for n in range(20):
    things.append(type("Shape", (), {})())
    for name in rng.sample("abcx", 4):
        setattr(things[-1], name, (n, name))
for n in rng.choices(range(20), k=5000):
    assert things[n].x == (n, "x")


def measure(value):
    for _ in OFTEN:
        result = len(value)
    return result


assert measure("abc") == 3
len = lambda value: "global"  # noqa: E731
assert measure("abc") == "global"
del len
original, builtins.len = builtins.len, lambda value: "built-in"
assert measure("abc") == "built-in"
builtins.len = original
assert type(measure)(measure.__code__, {"OFTEN": "x", "len": type})("abc") is str


class Point:
    def __init__(self, x):
        self.x = x

    def __add__(self, other):
        return NotImplemented if other is None else self.x + other


def make_and_add(other):
    for _ in OFTEN:
        result = Point(1) + other
    return result


assert make_and_add(1) == 2
with raises(TypeError, "unsupported operand type(s) for +: 'Point' and 'NoneType'"):
    make_and_add(None)
Point.__init__ = lambda self, x: setattr(self, "x", -x)
assert make_and_add(1) == 0
Point.__new__ = staticmethod(lambda cls, x: 10)
assert make_and_add(1) == 11


def total(items):
    result = 0
    for a, b in items:
        result += a * b
    return result


pairs = [(n, 2) for n in OFTEN]
for items in pairs, tuple(pairs), dict(pairs).items(), zip(OFTEN, [2] * 600), map(list, pairs), (p for p in pairs):
    assert total(items) == 599 * 600


# An update whose right side changes the place still uses the value that it read first.
class Meddler:
    @property
    def one(self):
        global counter
        counter = 100
        return 1


def meddle(meddler):
    global counter
    counter = 0
    counter += meddler.one
    return counter


assert meddle(Meddler()) == 1
