# gorgon only: each function checks the rows of docs/threads.md that name it.
import functools
import heapq
import io
import itertools
import random
import sys
import tempfile
from collections import Counter, OrderedDict, defaultdict, deque

from support import in_parallel

THREADS, TIMES = 3, 1500
TOTAL = THREADS * TIMES
BLOCK = range(10, 30)
CHECKS = []


def check(function):
    CHECKS.append(function)


def repeatedly(job):
    """Calls job(n) for each n below TOTAL, from several threads, and returns the results."""
    parts = in_parallel(*[functools.partial(list, map(job, range(n, TOTAL, THREADS))) for n in range(THREADS)])
    return [result for part in parts for result in part]


def always(holds, *changes):
    """Requires holds() at every moment while another thread makes the changes again and again."""
    finished, cycles = [], 0

    def change():
        nonlocal cycles
        try:
            while not finished:
                for step in changes:
                    step()
                cycles += 1
        finally:
            finished.append(True)

    def observe():
        overlaps = 0  # observations during which the other thread made progress
        try:
            for observations in itertools.count():
                before = cycles
                assert holds()
                overlaps += cycles != before
                if finished or overlaps >= TIMES or overlaps and observations >= 10 * TIMES:
                    break
        finally:
            finished.append(True)

    in_parallel(change, observe)


def whole(items):
    """Tells whether items has all of BLOCK or none of it."""
    return sum(item in BLOCK for item in items) in (0, len(BLOCK))


@check
def variables():
    class Holder:
        value = 0

    holder, items, table = Holder(), [0], {0: 0}
    values = [0, 1.5, "text", 2**80, (1,)]

    def store(value):
        holder.value = Holder.value = items[0] = table[0] = value

    always(
        lambda: all(seen in values for seen in (holder.value, Holder.value, items[0], table[0])),
        *[functools.partial(store, value) for value in values],
    )


@check
def list_ends():
    items = [0]
    always(lambda: items[-1] in (0, 1) and items[0] == 0, lambda: items.append(1), items.pop)


@check
def list_bulk():
    items, block = [], list(BLOCK)

    def assign():
        items[:] = block

    changes = [lambda: items.extend(block), items.clear, assign, items.reverse, lambda: items.__delitem__(slice(20))]
    always(lambda: all(map(whole, (items.copy(), items[:], items + [], items * 1))), *changes)


@check
def list_sort():
    items = list(BLOCK)
    always(lambda: sorted(items) == list(BLOCK), lambda: items.sort(reverse=True), items.sort)


@check
def list_sort_with_key():
    items, seen = [2, 1], []
    items.sort(key=lambda item: seen.extend(in_parallel(items.copy)) or item)
    assert seen == [[], []] and items == [1, 2]


@check
def dict_bulk():
    table, block = {}, dict.fromkeys(BLOCK)
    always(
        lambda: all(map(whole, (table.copy(), table | {}, dict(table), {**table}, dict.fromkeys(table)))),
        lambda: table.update(block),
        table.clear,
        lambda: table.update(first=1),
        lambda: table.__ior__(block),
        table.clear,
    )


@check
def dict_equality():
    table, never = {"a": 0, "b": 0}, {"a": 0, "b": 1}
    always(lambda: table != never, lambda: table.update({"a": 1, "b": 1}), lambda: table.update({"a": 0, "b": 0}))


@check
def first_insertion():
    table, defaults = {}, defaultdict(object)
    results = repeatedly(lambda n: (table.setdefault(n // THREADS, object()), defaults[n // THREADS]))
    assert len(set(results)) == TIMES


@check
def set_bulk():
    keys, block = {0}, set(BLOCK)
    always(
        lambda: all(map(whole, (keys.copy(), keys | {1}, keys - {1}, keys ^ {1}))),
        lambda: keys.update(block),
        lambda: keys.difference_update(block),
        lambda: keys.symmetric_difference_update(block),
        lambda: keys.intersection_update({0}),
    )


@check
def bounded_deque():
    queue, block = deque([0] * 20, maxlen=20), list(BLOCK)
    always(
        lambda: len(queue) == 20 and whole(queue.copy()),
        lambda: queue.extend(block),
        lambda: queue.rotate(7),
        lambda: queue.extendleft([0] * 20),
        lambda: queue.append(0),
    )


@check
def snapshots():
    block = dict(zip(BLOCK, BLOCK))
    items, table, keys, queue = [], {}, set(), deque()
    changes = [lambda: items.extend(block), items.clear, lambda: table.update(block), table.clear]
    changes += [lambda: keys.update(set(block)), keys.clear, lambda: queue.extend(block), queue.clear]
    sources = (items, table, table.keys(), table.values(), keys, queue)
    always(lambda: all(whole(take(source)) for source in sources for take in (list, tuple, sorted, deque)), *changes)
    always(
        lambda: whole(dict(table.items()))
        and all(
            whole(set(source)) and sum(source) in (0, sum(BLOCK)) and max(source, default=29) == 29
            for source in sources[1:]
        ),
        *changes,
    )


@check
def scans():
    table = dict.fromkeys(range(200), 1)
    values = table.values()
    always(lambda: all(values) and 0 not in values, lambda: table.setdefault("extra", 1), lambda: table.pop("extra"))


@check
def counters():
    counts, numbers = Counter(a=0), itertools.count()
    assert sorted(repeatedly(lambda _: counts.update("ab") or next(numbers))) == list(range(TOTAL))
    assert counts == {"a": TOTAL, "b": TOTAL}


@check
def reordering():
    ordered = OrderedDict.fromkeys(BLOCK, True)
    always(
        lambda: ordered[10] and ordered[11],
        lambda: ordered.move_to_end(10),
        lambda: ordered.move_to_end(11),
        lambda: ordered.move_to_end(10, last=False),
    )


@check
def heaps():
    heap = []
    repeatedly(lambda n: heapq.heappush(heap, (-n, "job")))
    assert [heapq.heappop(heap)[0] for _ in range(TOTAL)] == list(range(1 - TOTAL, 1))


@check
def caches():
    negate = functools.lru_cache(8)(lambda n: -n)
    assert all(repeatedly(lambda n: negate(n % 12) == -(n % 12)))
    hits, misses, _, size = negate.cache_info()
    assert hits + misses == TOTAL and size == 8


@check
def random_numbers():
    shared, alone = random.Random(1), random.Random(1)
    assert sorted(repeatedly(lambda _: shared.random())) == sorted(alone.random() for _ in range(TOTAL))


@check
def files():
    expected = [f"{n:05} end\n" for n in range(TOTAL)]
    with tempfile.TemporaryFile("w+") as text:
        repeatedly(lambda n: text.write(expected[n]))
        text.seek(0)
        assert sorted(repeatedly(lambda _: text.buffer.readline().decode())) == expected


@check
def printing():
    sys.stdout, real = io.StringIO(), sys.stdout
    repeatedly(lambda n: print("a", "b"))
    sys.stdout, printed = real, sys.stdout.getvalue()
    assert Counter(printed) == dict.fromkeys("a b\n", TOTAL)


@check
def generators():
    def numbers():
        yield from in_parallel(intrude)

    def intrude():
        try:
            next(running)
        except ValueError as error:
            return str(error)

    running = numbers()
    assert next(running) == "generator already executing"


def between_steps(first_step, interruption, second_step):
    """Shows that another thread can run between two steps."""
    state = first_step()
    in_parallel(interruption)
    return second_step(state)


@check
def separate_statements():
    table = {"n": 0}

    def add_one(seen):
        table["n"] = seen + 1

    between_steps(lambda: table["n"], lambda: add_one(table["n"]), add_one)
    assert table["n"] == 1


@check
def update_that_calls():
    table = {"n": 0}

    def one_after_interruption():
        in_parallel(lambda: table.update(n=5))
        return 1

    table["n"] += one_after_interruption()
    assert table["n"] == 1


@check
def iteration():
    for container in ({1: 1, 2: 2}, {1, 2}, deque([1, 2])):
        try:
            between_steps(container.__iter__, container.clear, next)
        except RuntimeError:
            continue
        raise AssertionError(f"iterating over a {type(container)} missed a change")
    items = [1, 2, 3]
    assert between_steps(lambda: (next(it := iter(items)), it)[1], lambda: items.pop(0), next) == 3


for function in CHECKS:
    function()
