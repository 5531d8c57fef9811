"""itertools, functools and operator."""
import functools
import itertools as it
import operator

from harness import N

ints = [i * 7919 % 10007 for i in range(N)]
pairs = [(i // 3, i) for i in range(N)]
few = range(int(N**0.5) + 1)
add_one = functools.partial(operator.add, 1)
parse = functools.partial(int, base=2)


@functools.lru_cache(maxsize=64)
def bounded(a: int, b: int) -> int:
    return a + b


@functools.cache
def unbounded(a: int) -> int:
    return a


list(it.chain(ints, ints))
list(it.chain.from_iterable(pairs))
list(it.islice(it.count(), N))
list(it.islice(it.cycle(few), N))
list(it.repeat(0, N))
list(it.accumulate(ints))
list(it.pairwise(ints))
list(it.batched(ints, 3))
list(it.zip_longest(ints, few))
list(it.compress(ints, ints))
list(it.takewhile(lambda i: i >= 0, ints))
list(it.starmap(operator.mul, pairs))
[a + b for a, b in it.product(few, few)]
list(it.permutations(few, 2))
list(it.combinations(few, 2))
[len(list(g)) for _, g in it.groupby(pairs, operator.itemgetter(0))]
list(zip(*it.tee(ints)))
functools.reduce(operator.xor, ints)
add_one(2)
parse("101")
bounded(1, 2)
[bounded(i, 1) for i in ints]
[unbounded(i) for i in ints]
sorted(ints, key=functools.cmp_to_key(operator.sub))
list(map(operator.itemgetter(1, 0), pairs))
list(map(operator.attrgetter("real"), ints))
list(map(operator.methodcaller("bit_length"), ints))
