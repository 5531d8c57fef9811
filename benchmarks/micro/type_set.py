"""Methods of set and frozenset."""
from harness import N

ints = [i * 7919 % 10007 for i in range(N)]
words = [f"key{i}" for i in ints]
left, right = set(ints), set(ints[N // 2:]) | {-1}
names = frozenset(words)


def add_and_discard() -> int:
    seen = set()
    for i in ints:
        seen.add(i)
    for i in ints:
        seen.discard(i)
    return len(seen)


set(ints)
set(words)
frozenset(ints)
{i % 100 for i in ints}
left.copy()
left | right
left & right
left - right
left ^ right
right <= left
left == set(left)
left.isdisjoint(words)
left.update(ints)
[w in names for w in words]
sum(left)
add_and_discard()
