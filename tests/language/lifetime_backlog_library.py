# gorgon only
"""What the library's objects hold is given back while a loop drops them."""

import asyncio
import gc
import mmap
import os
import sqlite3
import warnings
import weakref

warnings.simplefilter("ignore", ResourceWarning)
MEGABYTE = 1 << 20


def most_open(make, count):
    """The most objects that were ever made and not yet finalized."""
    waiting = weakref.WeakSet()
    most = 0
    for _ in range(count):
        waiting.add(make())
        most = max(most, len(waiting))
    return most


class Connection(sqlite3.Connection):
    """Can be referred to weakly."""


# None of these allocates enough to bring on Go's collector.
assert most_open(lambda: sqlite3.connect(":memory:", factory=Connection), 500) < 150
assert most_open(lambda: Connection(":memory:"), 500) < 150
assert most_open(lambda: mmap.mmap(-1, 4096), 500) < 150
assert most_open(lambda: mmap.mmap(-1, 64 * MEGABYTE), 50) < 10


class OwnFinalizer(mmap.mmap):
    def __del__(self):
        pass


def descriptors():
    return len(os.listdir("/dev/fd"))


with open(__file__, "rb") as file:
    before = descriptors()
    for _ in range(40):
        OwnFinalizer(file.fileno(), 0, access=mmap.ACCESS_READ)
    for _ in range(100):
        gc.collect()
        if descriptors() < before + 5:
            break
    assert descriptors() < before + 5


async def waits_for_ever(payload):
    await asyncio.Future()
    return payload


async def most_abandoned_tasks(count):
    destroyed = []
    asyncio.get_running_loop().set_exception_handler(lambda loop, context: destroyed.append(None))
    most = 0
    for made in range(count):
        asyncio.create_task(waits_for_ever(b"x" * (MEGABYTE // 4)))
        await asyncio.sleep(0)
        most = max(most, made - len(destroyed))
    return most


assert asyncio.run(most_abandoned_tasks(4000)) < 1500
