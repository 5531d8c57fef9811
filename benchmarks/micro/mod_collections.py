"""collections, heapq and bisect."""
import bisect
import heapq
from collections import Counter, OrderedDict, defaultdict, deque
from typing import Any

from harness import N

ints = [i * 7919 % 10007 for i in range(N)]
ordered = sorted(ints)
words = [f"w{i % 97}" for i in ints]
pairs = list(zip(ints, words))
ring = deque(ints)
counts = Counter(words)


def fifo() -> int:
    line: deque[int] = deque()
    for i in ints:
        line.append(i)
    while line:
        last = line.popleft()
    return last


def rotate() -> None:
    ring.rotate(3)
    ring.rotate(-3)


def group() -> object:
    groups = defaultdict(list)
    for i, word in pairs:
        groups[word].append(i)
    return groups


def least_recent() -> object:
    cache: OrderedDict[str, int] = OrderedDict()
    for i, word in pairs:
        cache[word] = i
        cache.move_to_end(word)
        if len(cache) > 50:
            cache.popitem(last=False)
    return cache


def heap_sort(items: list[Any]) -> list[Any]:
    heap: list[Any] = []
    for item in items:
        heapq.heappush(heap, item)
    return [heapq.heappop(heap) for _ in items]


fifo()
deque(ints, 5)
list(ring)
ring[N // 2]
rotate()
group()
least_recent()
OrderedDict(pairs)
Counter(words)
counts.most_common(3)
heap_sort(ints)
heap_sort(pairs)
heapq.heapify(ints[:])
heapq.nsmallest(5, ints)
bisect.bisect_left(ordered, 5000)
bisect.bisect(ordered, 5000, key=abs)
bisect.insort(ordered[:], 5000)
