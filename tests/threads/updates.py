# gorgon only: `place += n` on numbers loses nothing, however threads interleave.
from collections import Counter, defaultdict

from support import in_parallel

THREADS, TIMES = 4, 20_000
total = 0


class Open:
    shared = 0

    def __init__(self):
        self.count = 0
        self.step = 1


class Slotted:
    __slots__ = ("count",)


def main():
    captured = 0.0
    inline, in_dict, slotted = Open(), Open(), Slotted()
    vars(in_dict)
    slotted.count = 2**61 - 100  # overflows into big ints on the way
    items, table, counter, defaults = [0], {"key": 0}, Counter(), defaultdict(int)

    def work():
        global total
        nonlocal captured
        for _ in range(TIMES):
            total += 1
            captured += 1.0
            inline.count += inline.step
            in_dict.count -= -1
            slotted.count += 1
            Open.shared += 1
            items[-1] += 1
            table["key"] += 1
            counter["key"] += 1
            defaults["key"] += 1

    in_parallel(*[work] * THREADS)
    results = [total, captured, inline.count, in_dict.count, slotted.count - 2**61 + 100, Open.shared]
    results += [items[0], table["key"], counter["key"], defaults["key"]]
    assert results == [THREADS * TIMES] * len(results), results


main()
