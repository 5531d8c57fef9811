"""A bounded lru_cache that threads share keeps its statistics and limit, and is exact for one thread at a time."""
from functools import lru_cache
from threading import Thread


@lru_cache(maxsize=64)
def square(n):
    return n * n


def hammer(step):
    assert all(square(n * step % 90) == (n * step % 90) ** 2 for n in range(30_000))
    finished.append(step)


def on_threads(work, arguments):
    threads = [Thread(target=work, args=(a,)) for a in arguments]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


finished = []
on_threads(hammer, [2, 3, 7, 10])
info = square.cache_info()
print(sorted(finished), info.hits + info.misses, info.currsize)

square.cache_clear()
for turn in range(40):
    on_threads(lambda step: [square(n * n * step % 101) for n in range(200)], [turn + 1])
print(square.cache_info())
