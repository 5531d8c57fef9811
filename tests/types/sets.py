"""Sets of numbers hold the same items as on CPython, in the same order."""

import operator
import random

from support import raises

rng = random.Random(3)


def numbers():
    return [rng.randrange(rng.choice([10, 100, 5000])) for _ in range(rng.choice([0, 2, 6, 25]))]


OPERATORS = [getattr(operator, name) for name in "or_ and_ sub xor ior iand isub ixor".split()]
METHODS = """union intersection difference symmetric_difference update intersection_update difference_update
symmetric_difference_update isdisjoint issubset issuperset""".split()

current = set()
for _ in range(1500):
    roll = rng.randrange(5)
    if roll == 0:
        current = rng.choice(OPERATORS)(current, rng.choice([set, frozenset])(numbers()))
    elif roll == 1:
        name = rng.choice(METHODS)
        print(name, getattr(current, name)(rng.choice([list, set, dict.fromkeys])(numbers())))
    elif roll == 2:
        for number in numbers():
            rng.choice([current.add, current.discard])(number)
    elif roll == 3 and current:
        print(current.pop(), hash(frozenset(current)))
    else:
        other = set(numbers())
        print(current <= other, current > other, current == current.copy())
    print(current)

assert {1} in {frozenset({1})}
with raises(TypeError, "cannot use 'list' as a set element (unhashable type: 'list')"):
    set().add([])
with raises(RuntimeError, "Set changed size during iteration"):
    for number in (growing := {1}):
        growing.add(number + 1)

# Small results of & and - on strs are hashed late, by whatever first needs it.
for size in range(20):
    words = {f"w{n}" for n in range(size)}
    for use in (set, set.copy, lambda s: s | s, lambda s: {w for w in words if w in s}, lambda s: s.add(0) or s - {0}):
        assert use((words | {"x"}) & (words | {"y"})) == words == use((words | {"x"}) - {"x"})
    assert hash(frozenset(words) & set(words)) == hash(frozenset(words))
    emptied = words & set(words)
    emptied.clear()
    assert list(emptied) == []
