"""Methods of list and tuple, and sorting."""
from harness import N

ints = [i * 7919 % 10007 for i in range(N)]
twin = list(ints)
ordered = sorted(ints)
floats = [i / 7 for i in ints]
words = [f"name{i}" for i in ints]
pairs = [(i % 10, w) for i, w in zip(ints, words)]
fixed = tuple(ints)


def push_and_pop() -> int:
    stack = []
    for i in ints:
        stack.append(i)
    while stack:
        last = stack.pop()
    return last


def edit_front() -> int:
    twin.insert(0, -1)
    twin.remove(-1)
    twin[:0] = (1, 2)
    del twin[0]
    return twin.pop(0)


def extend() -> list[int]:
    result = [0]
    result.extend(ints)
    result += fixed
    result.reverse()
    return result


push_and_pop()
edit_front()
extend()
ints.copy()
ints[1:-1]
ints[::2]
ints + twin
[0] * N
ints == twin
-1 in ints
"absent" in words
ints.index(ints[-1])
ints.count(0)
list(fixed)
list(range(N))
[i + 1 for i in ints]
sorted(ints)
sorted(ordered)
sorted(floats, reverse=True)
sorted(words)
sorted(pairs)
sorted(words, key=len)
sorted(words, key=str.upper)
sorted(pairs, key=lambda p: (-p[0], p[1]))
repr(ints)
repr(pairs)
tuple(ints)
fixed[1:]
fixed + fixed
fixed < fixed[:-1]
fixed.index(ints[-1])
hash(fixed)
