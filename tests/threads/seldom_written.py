"""Copies of a container that many threads read, and one seldom writes, are those of one moment."""

import time
from collections import deque

from support import in_parallel

SIZE = 40
KEYS = range(SIZE)
items, table, members, queue, data = [0] * SIZE, dict.fromkeys(KEYS, 0), {0, -1}, deque(maxlen=SIZE), bytearray(SIZE)
pair, words = [0, 0], ["0"] * SIZE
queue.extend(items)
writing = True


def write():
    global writing
    for n in range(1, 60):
        time.sleep(0.004)
        items[:], pair[:], words[:], data[:] = [n] * SIZE, (n, n), [str(n)] * SIZE, [n] * SIZE
        table.update(dict.fromkeys(KEYS, n))
        members.symmetric_difference_update({n - 1, -n, n, -n - 1})
        queue.extend([n] * SIZE)
    writing = False


def uniform(values):
    assert len(values) == SIZE and len(set(values)) == 1, values


def both(a, b):
    assert a == b


def read():
    while writing:
        for copy in items[:], items.copy(), tuple(items), items + [], items * 1, [*items], list(queue), data[:]:
            uniform(copy)
        for copy in list(table.values()), table.copy().values(), {**table}.values(), ",".join(words).split(","):
            uniform(copy)
        assert sum(members.copy()) == sum(members | set()) == sum(members) == -1
        a, b = pair
        both(a, b)
        both(*pair)


in_parallel(write, read, read, read)
assert items == list(table.values()) == list(queue) == list(data) == [59] * SIZE
