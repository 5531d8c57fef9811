"""A trace function moves a frame by setting f_lineno."""

import sys
import warnings

from support import raises


def jump(function, origin, target, event="line"):
    """Run function, going once from one of its lines to another, and return its log or the error."""
    first, log, pending = function.__code__.co_firstlineno, [], [True]

    def tracer(frame, kind, _):
        if frame.f_code is function.__code__ and kind == event and frame.f_lineno == first + origin and pending:
            pending.clear()
            frame.f_lineno = first + target
        return tracer

    sys.settrace(tracer)
    try:
        for _ in function(log) or ():
            pass
    except ValueError as error:
        return str(error).replace(str(first + target), "N")
    finally:
        sys.settrace(None)
    return log


def straight(log):
    log.append(1)
    log.append(2)
    # a comment
    log.append(4)


assert jump(straight, 1, 2) == [2, 4]
assert jump(straight, 4, 1) == [1, 2, 1, 2, 4]
assert jump(straight, 1, 3) == [4]
assert jump(straight, 1, 9) == "line N comes after the current code block"
assert jump(straight, 1, -1) == "line N comes before the current code block"
assert jump(straight, 0, 2, "call") == "can't jump from the 'call' trace event of a new frame"
assert jump(straight, 4, 1, "return") == "can only jump from a 'line' trace event"


def loops(log):
    i = j = None
    for i in range(3):
        log.append(i)
    for j in "ab":
        log.append(j)
    log.append("end")


assert jump(loops, 3, 6) == ["end"]
assert jump(loops, 1, 3) == "can't jump into the body of a for loop"
assert jump(loops, 3, 5) == [None, 1, 2, "end"]


def handlers(log):
    try:
        1 / 0
    except ZeroDivisionError:
        log.append("handling")
    log.append(sys.exception())
    with warnings.catch_warnings():
        log.append("inside")


assert jump(handlers, 4, 5) == [None, "inside"]
assert jump(handlers, 2, 4) == "can't jump into an 'except' block as there's no exception"
assert jump(handlers, 5, 7) == "incompatible stacks"


def generator(log):
    log.append(1)
    yield
    log.append(3)


assert jump(generator, 2, 1, "return") == [1, 1, 3]


def unbound(log):
    value = 1
    log.append(value)


with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    assert jump(unbound, 1, 2) == [None]
assert [str(warning.message) for warning in caught] == ["assigning None to 1 unbound local"]

with raises(ValueError, "f_lineno can only be set in a trace function"):
    sys._getframe().f_lineno = 1
