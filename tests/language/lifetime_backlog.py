# gorgon only
"""Garbage that has finalizers does not pile up, however fast it is made."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

made = finalized = 0


class Link:
    def __init__(self, after, size):
        global made
        self.after, self.payload = after, b"x" * size
        made += 1

    def __del__(self):
        global finalized
        finalized += 1


class Slow(Link):
    def __del__(self):
        time.sleep(0.00005)
        super().__del__()


def chain(size, link=Link):
    last = None
    for _ in range(12):
        last = link(last, size)


def cycle(size):
    link = Link(None, size)
    link.after = [link]


def catches_up(drop, size, least, threads=1):
    """Whether nine in ten have been finalized at some time after the least number, and before five times as many."""
    global made, finalized
    gc.collect()
    made = finalized = 0
    caught_up = []

    def work(_):
        while not caught_up and made < 5 * least:
            drop(size)
            if made > least and finalized > 0.9 * made:
                caught_up.append(True)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
    return caught_up


assert catches_up(chain, 0, 200_000)
assert catches_up(chain, 200_000, 2000)
assert catches_up(cycle, 200_000, 2000)
assert catches_up(lambda size: chain(size, Slow), 200_000, 2000, threads=4)
gc.disable()
assert catches_up(chain, 0, 200_000)
