"""The match statement."""

from support import raises


class Point:
    __match_args__ = ("x", "y")
    ORIGIN = "origin"

    def __init__(self, x, y):
        self.x, self.y = x, y


def describe(subject):
    match subject:
        case None | True:
            return "singleton"
        case -1 | 2 + 3j | "text" | Point.ORIGIN as value:
            return "value", value
        case []:
            return "empty"
        case [0, a, b, c] | [1, c, a, b] | [2, b, a, c] | [3, c, b, a]:
            return a, b, c
        case ["ends", first, *_, last]:
            return first, last
        case [int(head), *tail] if head > 10:
            return head, tail
        case {"kind": "point", "at": Point(x, y=[y, _]), **rest}:
            return x, y, rest
        case {}:
            return "mapping"
        case Point(x=0) | Point(y=0):
            return "axis"
        case str() | bytes():
            return "string"
        case _:
            return "other"


for subject, expected in [
    (None, "singleton"),
    (1, "other"),
    (-1.0, ("value", -1.0)),
    (2 + 3j, ("value", 2 + 3j)),
    ("origin", ("value", "origin")),
    ((), "empty"),
    ("", "string"),
    ([0, *"abc"], tuple("abc")),
    ([1, *"cab"], tuple("abc")),
    ([2, *"bac"], tuple("abc")),
    ([3, *"cba"], tuple("abc")),
    (("ends", 1, 2, 3, 4), (1, 4)),
    (range(11, 14), (11, [12, 13])),
    ([5, 6], "other"),
    ({"kind": "point", "at": Point(1, [2, 3]), "extra": 4}, (1, 2, {"extra": 4})),
    ({"kind": "point", "at": Point(1, 2)}, "mapping"),
    (Point(1, 0), "axis"),
    (Point(1, 1), "other"),
]:
    assert describe(subject) == expected, subject

kept = "before"
match [1, 2]:
    case [kept, 3]:
        raise AssertionError
assert kept == "before"

with raises(TypeError, "Point() accepts 2 positional sub-patterns (3 given)"):
    match Point(1, 2):
        case Point(1, 2, 3):
            pass
with raises(TypeError, "Point() got multiple sub-patterns for attribute 'x'"):
    match Point(1, 2):
        case Point(1, x=1):
            pass
with raises(ValueError, "mapping pattern checks duplicate key ('origin')"):
    match {"origin": 1, "other": 2}:
        case {"origin": _, Point.ORIGIN: _}:
            pass
