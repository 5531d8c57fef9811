import gc
import sys

from support import raises


def echo(log):
    try:
        while True:
            try:
                log.append((yield len(log)))
            except KeyError as error:
                log.append(repr(error))
    finally:
        log.append("closed")


log = []
g = echo(log)
with raises(TypeError, "can't send non-None value to a just-started generator"):
    g.send(1)
assert (g.gi_running, g.gi_suspended, g.gi_frame.f_lineno) == (False, False, echo.__code__.co_firstlineno)
assert [next(g), g.send("a"), g.throw(KeyError(1))] == [0, 1, 2]
assert g.gi_suspended and g.gi_frame.f_locals["log"] is log
assert g.close() is None and g.gi_frame is None
assert log == ["a", "KeyError(1)", "closed"]
with raises(StopIteration):
    next(g)
with raises(OSError):
    g.throw(OSError)


def inner():
    try:
        return (yield "ready") * 2
    except ValueError:
        return "caught"


def outer():
    yield (yield from inner())


for resume, expected in [(lambda g: g.send(21), 42), (lambda g: g.throw(ValueError), "caught")]:
    g = outer()
    assert next(g) == "ready" and g.gi_yieldfrom.__name__ == "inner"
    assert resume(g) == expected and g.gi_yieldfrom is None


def stubborn():
    try:
        yield
    except GeneratorExit:
        yield


g = stubborn()
next(g)
with raises(RuntimeError, "generator ignored GeneratorExit"):
    g.close()


def farewell():
    try:
        yield
    except GeneratorExit:
        return "bye"


g = farewell()
next(g)
assert g.close() == "bye"

with raises(RuntimeError, "generator raised StopIteration") as caught:
    list(next(iter(())) for _ in "x")
assert type(caught.exception.__cause__) is StopIteration

g = (next(g) for _ in "x")
with raises(ValueError, "generator already executing"):
    next(g)


# Each generator has its own handled exception, and sees its resumer's otherwise.
def watcher():
    yield sys.exception()
    try:
        raise KeyError
    except KeyError:
        yield sys.exception()
        yield sys.exception()


g = watcher()
try:
    raise OSError
except OSError as handled:
    assert next(g) is handled
    assert type(next(g)) is KeyError and sys.exception() is handled
assert type(next(g)) is KeyError and sys.exception() is None


def abandon(log):
    g = echo(log)
    next(g)


log = []
abandon(log)
gc.collect()
assert log == ["closed"]


# A loop closes a generator that it alone has, however it is left.
def logged(log, name):
    try:
        yield from "ab"
    finally:
        log.append(name)


def relay(log):
    for item in logged(log, "inner"):
        yield item


def leave_loops(log):
    for _ in logged(log, "break"):
        break
    log.append("after break")
    try:
        [1 / 0 for _ in logged(log, "raise")]
    except ZeroDivisionError:
        log.append("caught")
    kept = logged(log, "kept")
    for _ in (lambda: kept)():
        break
    assert next(kept) == "b"
    for _ in relay(log):
        for _ in logged(log, "return"):
            return kept


log = []
kept = leave_loops(log)
assert log == ["break", "after break", "raise", "caught", "return", "inner"]


def chain(depth):
    if depth:
        yield from chain(depth - 1)
    yield depth


assert list(chain(200)) == list(range(201))
with raises(RecursionError):
    list(chain(100_000))
