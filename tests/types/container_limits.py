# gorgon only: nesting without end raises RecursionError, and impossible sizes raise MemoryError.
import functools
import itertools
import operator
import re
from collections import OrderedDict, defaultdict, deque
from types import MappingProxyType

from support import raises

DEPTH = 30_000


def nest(wrap, core):
    for _ in range(DEPTH):
        core = wrap(core)
    return core


for wrap in (lambda x: [x], lambda x: (x,), lambda x: {0: x}, lambda x: deque([x]), lambda x: OrderedDict(a=x)):
    one, other = nest(wrap, 0), nest(wrap, 0)
    with raises(RecursionError):
        repr(one)
    with raises(RecursionError):
        one == other
with raises(RecursionError):
    hash(nest(lambda x: (x,), 0))
with raises(RecursionError):
    len(nest(MappingProxyType, {}))

for wrap in (enumerate, zip, itertools.chain, itertools.cycle, itertools.groupby, lambda x: map(abs, x)):
    with raises(RecursionError):
        next(nest(wrap, [1]))
for wrap in (functools.cache, lambda f: functools.partial(operator.call, f)):
    with raises(RecursionError):
        nest(wrap, int)()

endless = defaultdict()
endless.default_factory = functools.partial(endless.__getitem__, 0)
with raises(RecursionError):
    endless[0]
with raises(RecursionError):
    re.compile("(" * DEPTH + ")" * DEPTH)

HUGE = 10**13
for make in (
    lambda: list(range(HUGE)),
    lambda: tuple(range(HUGE)),
    lambda: sorted(itertools.repeat(0, HUGE)),
    lambda: deque([0]) * HUGE,
    lambda: itertools.tee([], HUGE),
    lambda: itertools.combinations_with_replacement("a", HUGE),
):
    with raises(MemoryError):
        make()
