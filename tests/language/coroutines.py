import gc
import types
import warnings

from support import raises


@types.coroutine
def pause(label):
    return (yield label)


def drive(coroutine):
    """Answers each pause with its label in capitals, and returns the labels and the result."""
    labels = []
    try:
        while True:
            labels.append(coroutine.send(labels[-1].upper() if labels else None))
    except StopIteration as stop:
        return labels, stop.value


class Resource:
    async def __aenter__(self):
        return await pause("enter")

    async def __aexit__(self, kind, error, traceback):
        await pause("exit")
        return kind is KeyError


async def numbers(log):
    try:
        for n in range(3):
            await pause(f"n{n}")
            log.append((yield n))
    finally:
        await pause("cleanup")


async def program():
    log = []
    async with Resource() as entered:
        log.append(entered)
        raise KeyError
    log.append([n async for n in numbers([])])
    stream = numbers(log)
    log.append(await anext(stream))
    log.append(await stream.asend("sent"))
    await stream.aclose()
    log.append(await anext(stream, "ended"))
    return log


assert drive(program()) == (
    ["enter", "exit", "n0", "n1", "n2", "cleanup", "n0", "n1", "cleanup"],
    ["ENTER", [0, 1, 2], 0, "sent", 1, "ended"],
)


async def wait_for(awaitable):
    return await awaitable


finished = wait_for(pause("x"))
drive(finished)
with raises(RuntimeError, "cannot reuse already awaited coroutine"):
    finished.send(None)
with raises(TypeError, "'int' object can't be awaited"):
    drive(wait_for(1))

busy = wait_for(pause("x"))
busy.send(None)
assert busy.cr_suspended and busy.cr_await.__name__ == "pause"
with raises(RuntimeError, "coroutine is being awaited already"):
    drive(wait_for(busy))
busy.close()


async def misuse():
    with Resource():
        pass


with raises(TypeError) as caught:
    drive(misuse())
assert str(caught.exception).endswith("Did you mean to use 'async with'?")


async def leaks_stop():
    yield
    raise StopAsyncIteration


async def consume():
    return [x async for x in leaks_stop()]


with raises(RuntimeError, "async generator raised StopAsyncIteration"):
    drive(consume())

with warnings.catch_warnings(record=True, action="always") as seen:
    program()
    gc.collect()
assert [str(warning.message) for warning in seen] == ["coroutine 'program' was never awaited"]
