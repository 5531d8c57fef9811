import sys

from outcomes import show
from support import raises


def full(a, b=2, /, c=3, *rest, d, e=5, **others):
    return a, b, c, rest, d, e, others


def three(first, second, third):
    return first, second, third


def optional(x, y=1, *, z=2):
    return x, y, z


show(
    """
full(1, d=4)
full(1, 2, 3, 4, 5, d=6, a=7)
full(*'ab', *[3], **{'d': 4}, **{'f': 6})
full()
full(1)
full(1, 2, 3, c=3, d=4)
three()
three(1)
three(1, 2, 3, 4)
three(1, 2, thirt=3)
three(**{1: 2})
three(*1)
three(**1)
three(first=1, **{'first': 2})
optional(1, 2, 3)
optional(1, 2, 3, z=4)
(lambda x, /: x)(x=1)
(lambda: 0)(1)
""",
    full=full,
    three=three,
    optional=optional,
)

optional.__defaults__, optional.__kwdefaults__ = (8, 9), {"z": 10}
assert optional() == (8, 9, 10)
optional.__code__ = (lambda x, y, *, z: x + y + z).__code__
assert optional() == 27 and optional.__name__ == "optional"


class Returns:
    def __init__(self, value):
        return value  # noqa: PLE0101


class Chooses:
    def __new__(cls, kind):
        return object.__new__(kind)


class Chosen(Chooses):
    def __init__(self, kind):
        self.kind = kind


for _ in range(3):
    assert type(Returns(None)) is Returns
    with raises(TypeError, "__init__() should return None, not 'int'"):
        Returns(1)
    assert Chooses(Chosen).kind is Chosen and type(Chooses(object)) is object


def depth(n):
    return n and 1 + depth(n - 1)


with raises(RecursionError, "maximum recursion depth exceeded"):
    depth(2000)
sys.setrecursionlimit(200_100)
assert depth(200_000) == 200_000


def spread(callee, options):
    return callee(1, **options)


def keeps(a, **rest):
    rest["seen"] = a
    return rest


options = {"b": 2}
assert spread(keeps, options) == {"b": 2, "seen": 1} and options == {"b": 2}
assert spread(keeps, type("Options", (dict,), {})(c=3)) == {"c": 3, "seen": 1}
for bad in (None, {1: 2}, {"a": 2}, [("b", 2)]):
    with raises(TypeError) as caught:
        spread(keeps, bad)
    print(caught.exception)
