"""Making classes and instances."""
import abc
import copy
import enum
from collections import namedtuple
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from harness import N


@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int


class Slotted:
    __slots__ = ("x", "y")

    def __init__(self, x: int, y: int) -> None:
        self.x, self.y = x, y


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


Pair = namedtuple("Pair", "x y")
point, pair = Point(1, 2), Pair(1, 2)
nested = [{"id": i, "tags": [i, str(i)]} for i in range(N)]


def define() -> str:
    class Local(Slotted):
        limit = 1

        def method(self) -> int:
            return self.limit

    return Local.__name__


def define_abstract() -> str:
    class Shape(abc.ABC):
        @abc.abstractmethod
        def area(self) -> float: ...

        def __eq__(self, other: object) -> bool:
            return self is other

    return Shape.__name__


define()
define_abstract()
type("Plain", (), {})
type("Table", (dict,), {"__slots__": ("name",)})()
namedtuple("Span", "start stop step")
enum.Enum("Suit", "CLUBS HEARTS SPADES")
dataclass(type("Row", (), {"__annotations__": {"a": int, "b": str}})).__name__
Slotted(1, 2).x
Point(1, y=2)
point == Point(1, 2)
hash(point)
repr(point)
replace(point, x=3)
asdict(point)
Pair(1, 2)
pair.y
pair._replace(x=2)
Colour(2)
Colour.RED.value
isinstance(nested, Mapping)
copy.copy(point)
copy.deepcopy(nested)
