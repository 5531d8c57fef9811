"""Generic aliases, unions and type parameters made by calls."""

import copy
import typing
from types import GenericAlias

from support import raises

T, Ts, P = typing.TypeVar("T"), typing.TypeVarTuple("Ts"), typing.ParamSpec("P", covariant=True)
D = typing.TypeVar("D", int, str, default=int)

for shown in [
    list[int],
    tuple[()],
    tuple[int, ...],
    [*tuple[T]],
    dict[T, list[D]][bytes],
    tuple[T, *Ts][int, str, None],
    tuple[*Ts][*tuple[int, str]],
    GenericAlias(list, ([T, int], T))[str],
    (int | None | list[T] | "Later").__args__,
    (list[T] | T)[int],
    typing.Union[int, int],
    (T | None, P, P.args, P.kwargs, Ts, D.__constraints__, D.evaluate_constraints(4), T.__module__),
    (T.has_default(), T.__default__, T.evaluate_bound, typing.TypeAliasType("Pair", tuple[T, T], type_params=(T,))[int]),
]:
    print(shown)

assert list[int] == list[int] != list[str] and hash(list[int]) == hash(list[int])
assert int | str == str | int and hash(int | str) == hash(typing.Union[str, int])
assert typing.Annotated[int, []] | str == str | typing.Annotated[int, []]
assert isinstance(None, int | None) and issubclass(bool, str | int)
assert list[int]((1,)) == [1] and list[int].append is list.append and list[int].__name__ == "list"
assert copy.deepcopy([*tuple[int]]) == [*tuple[int]] != [tuple[int]]


class Stack(list[T]):
    pass


assert Stack.__bases__ == (list,) and Stack[int]().__orig_class__ == Stack[int]

with raises(TypeError, "list[int] is not a generic class"):
    list[int][int]
with raises(TypeError, "Too many arguments for list[~T]; actual 2, expected 1"):
    list[T][int, str]
with raises(TypeError, "Too few arguments for dict[~T, ~D]; actual 0, expected at least 1"):
    dict[T, D][()]
with raises(TypeError, "isinstance() argument 2 cannot be a parameterized generic"):
    isinstance([], list[int])
with raises(TypeError, "unsupported operand type(s) for |: 'type' and 'int'"):
    int | 1
with raises(TypeError, "Cannot take a Union of no types."):
    typing.Union[()]
with raises(TypeError, "A single constraint is not allowed"):
    typing.TypeVar("T", int)
with raises(ValueError, "Bivariant types are not supported."):
    typing.TypeVar("T", covariant=True, contravariant=True)
