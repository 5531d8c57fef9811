"""list and tuple: random operations print the same results as on CPython."""

import copy
import pickle
import random

from support import raises

rng = random.Random(1)


def bound():
    return rng.choice([None, rng.randint(-20, 20), rng.randint(-5, 5), 10**30])


def some_slice():
    return slice(bound(), bound(), rng.choice([None, 1, -1, 2, -3, 10**30]))


def some_items():
    return [rng.randint(0, 9) for _ in range(rng.choice([0, 1, 3, 12]))]


OPERATIONS = [
    lambda xs: xs.append(rng.randint(0, 9)),
    lambda xs: xs.extend(rng.choice([list, tuple, iter])(some_items())),
    lambda xs: xs.insert(rng.randint(-20, 20), 7),
    lambda xs: xs.pop(rng.randint(-20, 20)),
    lambda xs: xs.remove(rng.randint(0, 9)),
    lambda xs: xs.reverse(),
    lambda xs: (xs.count(3), xs.index(3, rng.randint(-9, 9), rng.randint(-9, 30))),
    lambda xs: (xs[where := some_slice()], tuple(xs)[where]),
    lambda xs: xs.__setitem__(some_slice(), some_items()),
    lambda xs: xs.__setitem__(slice(bound(), bound()), xs if len(xs) < 20 else ()),
    lambda xs: xs.__delitem__(some_slice()),
    lambda xs: xs.__imul__(rng.randint(-1, 3)) if len(xs) < 20 else None,
    lambda xs: (xs < (other := xs[:3] + some_items()), tuple(xs) >= tuple(other), xs == other),
]

items = []
for _ in range(1500):
    try:
        print(rng.choice(OPERATIONS)(items), items)
    except (IndexError, ValueError) as error:
        print(repr(error))

nested = [1]
nested.append((nested,))
assert repr(nested) == "[1, ([...],)]"
assert hash((1, (2.5, -1), ())) == hash((1.0, (2.5, -1), ()))
with raises(MemoryError):
    [0, 1] * 2**60
with raises(TypeError, "list indices must be integers or slices, not str"):
    nested.__getitem__("0")
with raises(TypeError, 'can only concatenate tuple (not "list") to tuple'):
    () + []

for make in (iter, reversed):
    for source in ([1, 2, 3], (1, 2, 3), {1: 0, 2: 0, 3: 0}, {1: 4, 2: 5}.items()):
        started = make(source)
        next(started)
        print(started.__length_hint__(), list(pickle.loads(pickle.dumps(started))), list(copy.copy(started)))


class Replacing:
    """Gives the list other items from inside a comparison."""

    def __init__(self, others, verdict):
        self.others, self.verdict = others, verdict

    def __eq__(self, _):
        items[:] = self.others
        return self.verdict


for others, verdict, left in [([], True, []), ([7, 8], True, [8]), ([0, 5, 0], False, [0, 5])]:
    items = [Replacing(others, verdict), 1]
    items.remove(0)
    assert items == left
