# gorgon only: CPython overflows its stack on some of these.
"""Deep nesting in type expressions and code objects gives RecursionError."""

import marshal
import typing
from types import GenericAlias

from support import raises

DEPTH = 50_000
T = typing.TypeVar("T")


def nest(wrap, value):
    for _ in range(DEPTH):
        value = wrap(value)
    return value


code = (lambda: None).__code__
for wrap, core in [
    (lambda inner: list[inner], T),
    (lambda inner: GenericAlias(inner, ()), list),
    (lambda inner: code.replace(co_consts=(inner,)), None),
]:
    a, b = nest(wrap, core), nest(wrap, core)
    with raises(RecursionError):
        hash(a)
    with raises(RecursionError):
        a == b
with raises(ValueError, "object too deeply nested to marshal"):
    marshal.dumps(a)

for operation in repr, lambda alias: alias.__parameters__, lambda alias: alias[int]:
    for deep in nest(lambda inner: list[inner], T), list[nest(lambda inner: [inner], T)]:
        with raises(RecursionError):
            operation(deep)
with raises(RecursionError):
    nest(lambda inner: GenericAlias(inner, ()), list)()
with raises(RecursionError):
    repr(nest(typing.ParamSpecArgs, T))
