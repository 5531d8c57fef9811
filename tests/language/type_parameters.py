"""Generic functions and classes, and type aliases."""

import typing

from support import raises


def function[T: Later, U: (int, str) = int, *Ts = *tuple[int], **P = ...](a: T = 1, *, b: U = 2):
    return T, a, b


T, U, Ts, P = function.__type_params__
assert [type(p) for p in (T, Ts, P)] == [typing.TypeVar, typing.TypeVarTuple, typing.ParamSpec]
assert function() == (T, 1, 2)
assert function.__annotations__ == {"a": T, "b": U}
with raises(NameError):
    T.__bound__
Later = float
assert (T.__bound__, T.__constraints__, T.has_default(), T.__infer_variance__) == (float, (), False, True)
assert (U.__constraints__, U.__default__, P.__default__) == ((int, str), int, ...)
assert repr(Ts.__default__) == "*tuple[int]"


class Box[Item, __Hidden](list[Item]):
    scale = 2
    type Scaled[N] = (scale, Item, N)

    def method[Other](self, other: Other) -> scale:
        return Item, __Hidden, Other


Item, Hidden = Box.__type_params__
assert Box.__orig_bases__ == (list[Item], typing.Generic[Item, Hidden])
assert Box.__parameters__ == (Item, Hidden)
assert Box().method(0)[:2] == (Item, Hidden)
assert Box.method.__annotations__["return"] == 2
assert Box.method.__qualname__ == "Box.method"
assert Box.Scaled.__value__[:2] == (2, Item)

type Tree[Leaf] = Leaf | list[Tree[Leaf]]
type Plain = int
assert repr(Tree.__value__) == "Leaf | list[Tree[Leaf]]"
assert (Tree[int].__origin__, Tree[int].__args__, Tree.__module__) == (Tree, (int,), "__main__")
assert repr(Plain | None) == "Plain | None"
with raises(TypeError, "Only generic type aliases are subscriptable"):
    Plain[int]
with raises(AttributeError, "readonly attribute"):
    Plain.__name__ = "Other"
