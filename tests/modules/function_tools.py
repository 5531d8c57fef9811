"""functools, operator, heapq and bisect."""

import bisect
import heapq
import operator
import pickle
import random
from functools import Placeholder, lru_cache, partial, reduce

from support import raises

rng = random.Random(6)


def echo(*args, **keywords):
    return args, keywords


nested = partial(partial(echo, Placeholder, 2, a=1), Placeholder, 3, b=2)
assert nested.func is echo and nested(1, 4, a=0) == ((1, 2, 3, 4), {"a": 0, "b": 2})
with raises(TypeError, "missing positional arguments in 'partial' call; expected at least 1, got 0"):
    nested()
assert reduce(operator.sub, [1, 2], 10) == 7

for size, typed in [(None, False), (0, False), (3, False), (5, True)]:
    cached = lru_cache(size, typed)(echo)
    for _ in range(300):
        argument = rng.choice([int, float])(rng.randrange(4))
        assert cached(argument) == ((argument,), {}) and cached(x=argument) == ((), {"x": argument})
    print(cached.cache_info())

for getter in (operator.attrgetter("__class__.__name__", "__doc__.__class__"), operator.itemgetter(1, slice(2))):
    print(getter, pickle.loads(pickle.dumps(getter))("a b c"))
assert pickle.loads(pickle.dumps(operator.methodcaller("split", " ", maxsplit=1)))("a b c") == ["a", "b c"]

for suffix in ("", "_max"):
    heapify, pop, *adders = (
        getattr(heapq, "heap" + name + suffix) for name in ("ify", "pop", "push", "replace", "pushpop")
    )
    heap = [[rng.randrange(9), n] for n in range(20)]
    heapify(heap)
    for n in range(200):
        print(rng.choice(adders)(heap, [rng.randrange(9), n / 2]), heap[:6])
    drained = [pop(heap) for _ in range(len(heap))]
    assert drained == sorted(drained, reverse=bool(suffix))

ordered = []
for n in range(60):
    rng.choice([bisect.insort_left, bisect.insort_right])(ordered, (rng.randrange(9), n), key=operator.itemgetter(0))
print(ordered, bisect.bisect_left(ordered, (4,), 2, 50))
