"""A generator that only its consumer has is freed at once, so each way to get hold of one must prevent that."""
import asyncio
import gc
import sys
import types

kept = []


def numbers(n, peek=None):
    for i in range(n):
        if peek:
            peek()
        yield i


def delegating(n, peek=None):
    yield from numbers(n, peek)
    yield from numbers(n, peek)


def churn():
    total = 0
    for n in range(20):
        for i in delegating(3):
            total += i
        for i in numbers(n):
            if i == 2:
                break
        total += sum(numbers(n)) + all(i < 9 for i in range(n)) + len("".join(str(i) for i in range(n)))
    return total


def report(how):
    total = churn()
    print(how, total, len(kept) == len({id(g) for g in kept}) > 0, {(g.__name__, g.gi_frame, next(g, "ended")) for g in kept})
    kept.clear()


def keep(candidates):
    kept.extend(g for g in candidates if isinstance(g, types.GeneratorType) and g.__name__ == "numbers" and g not in kept)


churn()
for look in (lambda outer: [outer.gi_yieldfrom]), gc.get_referents:
    for _ in range(20):
        outer = delegating(2)
        for _ in outer:
            keep(look(outer))
    report("through its parent")

for _ in range(20):
    sum(numbers(2, lambda: keep([sys._getframe(1).f_generator])))
    list(delegating(2, lambda: keep([sys._getframe(1).f_generator])))
report("through its frame")

for turn in range(20):
    sum(numbers(1, (lambda: keep(gc.get_objects())) if turn > 17 else None))
report("through the collector")


async def leaf(n):
    await asyncio.sleep(0)
    return n


async def branch(n):
    return await leaf(n) + await leaf(1)


async def main():
    tasks, awaited = [asyncio.create_task(branch(n)) for n in range(20)], []
    while not all(task.done() for task in tasks):
        awaited += [task.get_coro().cr_await for task in tasks if task.get_coro().cr_await]
        await asyncio.sleep(0)
    print(sum([await branch(n) for n in range(20)]), len(set(awaited)), {c.cr_frame for c in awaited})


asyncio.run(main())
