"""Futures and tasks."""

import _asyncio
import asyncio
import contextvars
import gc
import warnings

from support import in_parallel, raises

assert asyncio.Task is _asyncio.Task and asyncio.Future is _asyncio.Future
variable = contextvars.ContextVar("variable", default="outer")


async def futures():
    future, calls = asyncio.get_running_loop().create_future(), []
    with raises(asyncio.InvalidStateError, "Result is not set."):
        future.result()
    future.add_done_callback(calls.append)
    future.add_done_callback(print)
    assert future.remove_done_callback(print) == 1
    future.set_result(1)
    assert not calls and not future.cancel()
    with raises(asyncio.InvalidStateError, "invalid state"):
        future.set_result(2)
    await asyncio.sleep(0)
    assert calls == [future] and await future == 1

    failed = asyncio.Future()
    failed.set_exception(StopIteration)
    with raises(RuntimeError, "StopIteration interacts badly with generators and cannot be raised into a Future"):
        await failed


async def cancellation():
    async def stubborn():
        try:
            await asyncio.Future()
        except asyncio.CancelledError as error:
            return error.args, asyncio.current_task().uncancel()

    task, gate = asyncio.create_task(stubborn(), name=7), asyncio.Future()
    waiter = asyncio.ensure_future(asyncio.wait_for(gate, None))
    await asyncio.sleep(0)
    assert asyncio.all_tasks() == {task, waiter, asyncio.current_task()}
    assert gate._asyncio_awaited_by == {waiter}
    assert task.cancel("why") and task.cancelling() == 1 and task.get_name() == "7"
    assert await task == (("why",), 0)
    waiter.cancel()
    with raises(asyncio.CancelledError):
        await waiter
    assert gate.cancelled() and asyncio.all_tasks() == {asyncio.current_task()}
    with raises(TimeoutError):
        async with asyncio.timeout(0):
            await asyncio.Future()


async def eagerness():
    order = []

    async def child():
        variable.set("inner")
        order.append("child")
        await asyncio.sleep(0)
        return variable.get()

    for eager in False, True:
        task = asyncio.create_task(child(), eager_start=eager)
        order.append("parent")
        assert (await task, variable.get()) == ("inner", "outer")
    assert order == ["parent", "child", "child", "parent"]


async def misuse():
    class Odd:
        def __await__(self):
            yield 1

    with raises(RuntimeError, "Task got bad yield: 1"):
        await Odd()
    with raises(TypeError, "a coroutine was expected, got 1"):
        asyncio.Task(1)


for test in futures, cancellation, eagerness, misuse:
    asyncio.run(test())


async def total(n):
    async def item(i):
        await asyncio.sleep(0)
        return i

    return sum(await asyncio.gather(*map(item, range(n))))


assert in_parallel(*[lambda: asyncio.run(total(1000))] * 4) == [499500] * 4


def abandon(loop):
    async def forever():
        await loop.create_future()

    loop.create_task(forever())
    loop.run_until_complete(asyncio.sleep(0))
    loop.create_future().set_exception(KeyError())
    forever()


loop, messages = asyncio.new_event_loop(), set()
loop.set_exception_handler(lambda _, context: messages.add(context["message"]))
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    abandon(loop)
    gc.collect()
loop.close()
assert messages == {"Task was destroyed but it is pending!", "Future exception was never retrieved"}, messages
assert [str(w.message) for w in caught] == ["coroutine 'abandon.<locals>.forever' was never awaited"]
