"""Tasks, futures and queues."""
import asyncio

from harness import N

run = asyncio.new_event_loop().run_until_complete


async def leaf(i: int) -> int:
    return i


async def await_each() -> int:
    return sum([await leaf(i) for i in range(N)])


async def switch() -> None:
    for _ in range(N):
        await asyncio.sleep(0)


async def gather() -> list[int]:
    return await asyncio.gather(*map(leaf, range(N)))


async def group() -> int:
    async with asyncio.TaskGroup() as tasks:
        started = [tasks.create_task(leaf(i)) for i in range(N)]
    return sum(task.result() for task in started)


async def pipeline() -> int:
    channel = asyncio.Queue[int](4)

    async def produce() -> None:
        for i in range(N):
            await channel.put(i)

    producer = asyncio.create_task(produce())
    total = sum([await channel.get() for _ in range(N)])
    await producer
    return total


run(await_each())
run(switch())
run(gather())
run(group())
run(pipeline())
