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


# A clause that doesn't name its exception still has the whole traceback, for whoever asks.
def lines_of(error):
    found, entry = [], error.__traceback__
    while entry:
        found.append(entry.tb_lineno - entry.tb_frame.f_code.co_firstlineno)
        entry = entry.tb_next
    return found


def unnamed(then, kept=None):
    try:
        try:
            if kept:
                raise kept
            {}[0] if then else [][0]
        except KeyError:
            return then()
    except Exception as error:
        return error


def fail():
    raise ValueError


for _ in range(5):
    kept = KeyError()
    print(lines_of(unnamed(sys.exception)), lines_of(unnamed(None)), lines_of(unnamed(fail).__context__))
    print(unnamed(int), sys.exception(), unnamed(int, kept), lines_of(kept))
