"""dict, its views and mappingproxy."""

import random
from types import MappingProxyType

from support import raises

rng = random.Random(4)


def key():
    return rng.choice([rng.randrange(12), float(rng.randrange(12)), str(rng.randrange(6)), (rng.randrange(3),)])


def other():
    return {key(): rng.randrange(3) for _ in range(rng.randrange(8))}


OPERATIONS = [
    lambda d: d.setdefault(key(), 1),
    lambda d: d.pop(key()),
    lambda d: d.popitem(),
    lambda d: d.update(rng.choice([dict, MappingProxyType, dict.items])(other())),
    lambda d: d.clear() if rng.random() < 0.2 else d.copy(),
    lambda d: (other() | d, list(reversed(d.items()))),
    lambda d: [sorted(map(repr, view)) for view in (d.keys() - other(), d.items() ^ other().items())],
    lambda d: (len(d.keys() & other()), d.keys() >= other().keys(), d.items().isdisjoint(other().items())),
]

entries = {}
for _ in range(1200):
    try:
        print(rng.choice(OPERATIONS)(entries), entries)
    except KeyError as error:
        print(repr(error))


class Doubling(dict):
    def __missing__(self, key):
        return key * 2


assert Doubling()[4] == 8 and Doubling().get(4) is None
assert type(Doubling.fromkeys("ab")) is Doubling
with raises(ValueError, "dictionary update sequence element #1 has length 3; 2 is required"):
    dict(["ab", "abc"])
with raises(RuntimeError, "dictionary changed size during iteration"):
    for number in (growing := {1: 1}):
        growing[number + 1] = 1
with raises(TypeError, "'mappingproxy' object does not support item assignment"):
    MappingProxyType({})[1] = 1
