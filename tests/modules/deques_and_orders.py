"""deque, OrderedDict and defaultdict: random operations print the same results as on CPython."""

import random
from collections import Counter, OrderedDict, defaultdict, deque

from support import raises

rng = random.Random(5)


def small():
    return rng.randint(-12, 12)


def exercise(container, operations):
    for _ in range(700):
        try:
            print(rng.choice(operations)(container), container)
        except (LookupError, ValueError) as error:
            print(repr(error))


for limit in (None, 0, 9):
    exercise(
        deque(maxlen=limit),
        [
            lambda d: rng.choice([d.append, d.appendleft, d.remove, d.rotate, d.count, d.index])(small()),
            lambda d: rng.choice([d.pop, d.popleft, d.reverse])(),
            lambda d: rng.choice([d.extend, d.extendleft])(range(small() // 3)),
            lambda d: rng.choice([d.insert, d.__setitem__])(small(), small()),
            lambda d: rng.choice([d.__getitem__, d.__delitem__])(small()),
            lambda d: (list(reversed(d)), d * (small() // 4), d + d > d),
        ],
    )

exercise(
    OrderedDict(),
    [
        lambda d: d.setdefault(small(), 0),
        lambda d: d.update([(small(), 1)]),
        lambda d: d.move_to_end(small(), last=rng.random() < 0.5),
        lambda d: d.move_to_end(next(reversed(d), 0), last=False),
        lambda d: d.popitem(last=rng.random() < 0.5),
        lambda d: (list(reversed(d.values())), d == OrderedDict(sorted(d.items())), d == d.copy()),
    ],
)

with raises(RuntimeError, "OrderedDict mutated during iteration"):
    for name in (ordered := OrderedDict(a=1, b=2)):
        ordered.move_to_end(name)
with raises(RuntimeError, "deque mutated during iteration"):
    for item in (queue := deque([1, 2])):
        queue.append(item)

groups = defaultdict(list, a=[0])
groups["b"].append(1)
assert repr(groups | {"c": 2}) == "defaultdict(<class 'list'>, {'a': [0], 'b': [1], 'c': 2})"
counts = Counter({"a": 0.5})
counts.update("abb")
assert counts == {"a": 1.5, "b": 2}
