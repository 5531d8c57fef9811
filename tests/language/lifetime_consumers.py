# gorgon only
"""Cycles are finalized while a built-in takes items from Python code, and what the built-in holds is not."""

import collections
import functools
import gc
import itertools
from concurrent.futures import ThreadPoolExecutor

finalized = []


class Item:
    def __init__(self, name):
        self.name, self.loop = name, [self]

    def __del__(self):
        finalized.append(self.name)

    def __radd__(self, other):
        return Item("kept")

    __add__ = __radd__

    def __gt__(self, other):
        return False

    __lt__ = __gt__


class Text(str):
    def __del__(self):
        finalized.append("kept")


class Source:
    """Only the consumer has its iterator."""

    def __init__(self, make, count):
        self.make, self.count = make, count

    def __iter__(self):
        return Steps(self.make, self.count)


class Steps(Item):
    def __init__(self, make, count):
        super().__init__("kept")
        self.make, self.left = make, count

    def __iter__(self):
        return self

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            check()
            raise StopIteration
        return self.make()


def check():
    Item("dropped")
    gc.collect()
    assert finalized.count("dropped") == 1 and "kept" not in finalized, finalized
    finalized.clear()


def generate(make, count):
    for _ in range(count):
        yield make()
    check()


def kept():
    return Item("kept")


def passing():
    return Item("passing")


def first_kept():
    names = itertools.chain(["kept"], itertools.repeat("passing"))
    return lambda: Item(next(names))


def run(consume, make, counts=(3,)):
    for count, source in itertools.product(counts, (generate, Source)):
        gc.collect()
        finalized.clear()
        consume(source(make() if make is first_kept else make, count))


def loop(items):
    for _ in items:
        pass


def loop_over_pairs(pairs):
    for _, _ in pairs:
        pass


# Long results are gathered in batches.
for gather in tuple, sorted, lambda items: list(map(lambda x: x, items)):
    run(gather, kept, (3, 100, 9000))
run("".join, lambda: Text("a"), (3, 100))
for gather in list, set, frozenset, collections.Counter, lambda items: [*items], lambda items: [].extend(items):
    run(gather, kept)
run(dict, lambda: (kept(), kept()))
run(sum, passing, (1,))
run(min, first_kept)
run(max, first_kept)
run(all, passing)
run(lambda items: None in items, passing)
run(lambda items: loop_over_pairs(enumerate(items)), passing)
run(lambda items: loop(itertools.islice(itertools.chain(items), 5)), passing)
run(lambda items: loop_over_pairs(zip(map(Item, ["kept"]), items)), passing, (0,))
run(lambda items: loop(zip(map(Item, ["kept"]), [1], items)), passing, (0,))
run(lambda _: functools.cache(lambda _: check())(kept()), passing)

with ThreadPoolExecutor(1) as pool:
    run(lambda items: list(pool.map(list, [items])), kept)
    run(lambda items: sum(pool.map(lambda items: len(tuple(items)), [items])), kept)
