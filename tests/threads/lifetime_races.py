"""While threads make garbage and collect it, each object is finalized once, and only when dead."""

import gc
import itertools
import queue
import weakref

from support import in_parallel

serials, deaths, handed = itertools.count(), [], queue.SimpleQueue()


class Looped:
    def __init__(self):
        self.me, self.alive, self.serial = self, True, next(serials)

    def __del__(self):
        self.alive = False
        deaths.append(self.serial)


def fresh(_):
    return Looped()


def guarded(x):
    try:
        yield x
    finally:
        assert x.serial >= 0


def work():
    for step in range(400):
        batch = list(map(fresh, range(3))) + sorted(range(3), key=lambda _: Looped().alive)[:0]
        watcher, suspended = weakref.ref(Looped()), guarded(Looped())
        handed.put(Looped())
        if step % 100 == 0:
            gc.collect()
        batch += [handed.get(), next(suspended), watcher() or batch[0]]
        assert all(x.alive for x in batch)
        del batch, suspended


in_parallel(*[work] * 4)
gc.collect()
assert sorted(deaths) == list(range(next(serials)))
