"""Racing threads lose no item of a container, and see none twice."""

import heapq
import itertools
from collections import Counter, OrderedDict, defaultdict, deque
from functools import lru_cache, partial

from support import in_parallel

THREADS, EACH = 4, 3000
EVERYTHING = list(range(THREADS * EACH))


def race(job):
    """Calls job with each thread's own numbers, and returns all of the results in order."""
    parts = in_parallel(*[partial(list, map(job, EVERYTHING[n::THREADS])) for n in range(THREADS)])
    return [result for part in parts for result in part]


def check_passing_through(put, take):
    def job(number):
        put(number)
        return take()

    assert sorted(race(job)) == EVERYTHING


items, queue, keys, heap, ordered = [], deque(), set(), [], OrderedDict()
check_passing_through(items.append, items.pop)
check_passing_through(partial(items.insert, 0), partial(items.pop, 0))
check_passing_through(queue.append, queue.popleft)
check_passing_through(keys.add, keys.pop)
check_passing_through(lambda n: heapq.heappush(heap, (n, "job")), lambda: heapq.heappop(heap)[0])
check_passing_through(ordered.setdefault, lambda: ordered.popitem(last=False)[0])

race(lambda n: (items.append(n), items.remove(n)))
assert items == []
race(lambda n: (items.append(n), n % 100 or items.sort()))
assert sorted(items) == EVERYTHING

counter = itertools.count()
assert sorted(race(lambda _: next(counter))) == EVERYTHING

groups = defaultdict(list)
race(lambda n: groups[n // 8].append(n))
assert sorted(itertools.chain(*groups.values())) == EVERYTHING

counts = Counter(a=0)
race(lambda _: counts.update("ab"))
assert counts == {"a": len(EVERYTHING), "b": len(EVERYTHING)}

# A key that stays is always found, while others come and go and the order changes.
ordered.update(dict.fromkeys(range(-8, 0), True))
keys.update(ordered)


def churn(n):
    ordered[n] = True
    keys.update({n})
    ordered.move_to_end(-1 - n % 8, last=n % 3)
    found = ordered[-1 - n % 7] and -1 - n % 7 in keys and len(list(ordered.items())) > 8 and len(keys & {-1, n}) == 2
    del ordered[n]
    keys.difference_update({n})
    return found


assert all(race(churn)) and keys == set(ordered) == set(range(-8, 0))

square = lru_cache(16)(lambda n: n * n)
assert all(race(lambda n: square(n % 40) == (n % 40) ** 2))
assert square.cache_info().currsize == 16
