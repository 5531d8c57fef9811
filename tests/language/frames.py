import sys
import traceback

from support import raises


def write_through(argument):
    local, shared = 1, 2
    view = sys._getframe().f_locals
    view.update({"local": 10, "shared": 20, "extra": 30})
    assert view["argument"] == argument and "view" in view and locals()["extra"] == 30
    with raises(ValueError, "cannot remove local variables from FrameLocalsProxy"):
        del view["local"]
    return local, (lambda: shared)()


assert write_through(0) == (10, 20)


def finished():
    kept = "value"
    return sys._getframe(), kept


frame, _ = finished()
assert frame.f_locals["kept"] == "value" and frame.f_back is sys._getframe()
assert frame.f_lineno == finished.__code__.co_firstlineno + 2
frame.clear()
assert not frame.f_locals
with raises(RuntimeError, "cannot clear an executing frame"):
    sys._getframe().clear()
assert sys._getframe().f_locals is globals()


def fails():
    try:
        return 1 / 0
    finally:
        str(None)


def passes_on():
    try:
        fails()
    except ZeroDivisionError:
        raise


try:
    passes_on()
except ZeroDivisionError as error:
    entries = traceback.extract_tb(error.__traceback__)
    assert [(entry.name, entry.line) for entry in entries] == [
        ("<module>", "passes_on()"),
        ("passes_on", "fails()"),
        ("fails", "return 1 / 0"),
    ]
    assert (entries[-1].colno, entries[-1].end_colno) == (15, 20)

try:
    try:
        raise KeyError
    except KeyError:
        int("x")
except ValueError as error:
    assert type(error.__context__) is KeyError and not error.__suppress_context__
