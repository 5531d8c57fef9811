"""itertools gives the same items as on CPython."""

import copy
import itertools as it

from support import raises

for pool in ("", "a", "abcd"):
    for r in range(6):
        for arrange in (it.combinations, it.combinations_with_replacement, it.permutations):
            print(*map("".join, arrange(pool, r)))
        print(*map("".join, it.product(pool, "xy", repeat=r % 3)))

for start, stop, step in it.product([None, 0, 3, 20], [None, 0, 2, 8, 20], [None, 3, 50]):
    source = iter(range(10))
    print(list(it.islice(source, start, stop, step)), list(source))

numbers = [1, 1, 4, 6, 3, 3, 8]
for iterator in (
    it.accumulate(numbers, max, initial=2),
    it.batched(numbers, 3),
    it.chain.from_iterable(["ab", [], numbers]),
    it.compress(numbers, it.cycle([1, 0, 0])),
    it.count(2**61 - 2),
    it.count(0.5, 2),
    it.dropwhile(lambda n: n < 5, numbers),
    it.filterfalse(lambda n: n % 2, numbers),
    ((odd, next(run)) for odd, run in it.groupby(numbers, lambda n: n % 2)),
    it.pairwise(numbers),
    it.repeat(None, 2),
    it.starmap(pow, enumerate(numbers)),
    it.takewhile(lambda n: n < 5, numbers),
    it.zip_longest("ab", numbers, fillvalue="-"),
):
    print(list(it.islice(iterator, 12)))

ahead, behind = it.tee(range(500))
assert sum(it.islice(ahead, 200)) == sum(range(200))
assert list(copy.copy(ahead)) == list(ahead) == list(behind)[200:]
with raises(ValueError, "batched(): incomplete batch"):
    list(it.batched(numbers, 3, strict=True))
