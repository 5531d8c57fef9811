"""Prints the events that trace and profile functions and sys.monitoring get."""

import sys


def numbers(n):
    for i in range(n):
        if i % 2:
            received = yield i
            assert received is None


def sample():
    total = 0
    for n in numbers(4):
        total += n
    while total: total -= 2  # fmt: skip  # noqa: E701
    try:
        [][0]
    except IndexError:
        pass
    finally:
        total = len([x for x in "ab"])
    return total


def show(frame, event, arg):
    if event == "exception":
        arg = arg[0]
    print(frame.f_code.co_name, frame.f_lineno, event, getattr(arg, "__name__", arg))
    return show


sys.settrace(show)
sample()
sys.settrace(None)

sys.setprofile(show)
sample()
sys.setprofile(None)


def attach():
    sys._getframe(1).f_trace = show
    sys.settrace(show)
    return 2


def running(a):
    for _ in range(1000):
        a += 1
    # The frame starts to be traced with values of this expression still pending.
    result = (a, "constant", attach() + a)
    sys.settrace(None)
    for _ in range(1000):
        a += 1
    return result, a


assert running(0) == ((1000, "constant", 1002), 2000)


def rewrite(frame, event, arg):
    if event == "line" and "total" in frame.f_locals:
        frame.f_locals["total"] = 42
    return rewrite


def edited():
    total = 1
    return total


sys.settrace(rewrite)
assert edited() == 42
sys.settrace(None)

monitoring, events, lines = sys.monitoring, sys.monitoring.events, []
monitoring.use_tool_id(3, "test")
monitoring.register_callback(3, events.LINE, lambda code, line: lines.append(line) or monitoring.DISABLE)
monitoring.register_callback(3, events.PY_YIELD, lambda code, offset, value: print("yield", offset, value))
monitoring.set_local_events(3, numbers.__code__, events.LINE | events.PY_YIELD)
sample()
sample()
monitoring.free_tool_id(3)
print(lines, monitoring.get_tool(3))


def ends_with_a_value():
    yield
    return 5


def loops_over_it():
    for _ in ends_with_a_value():
        pass


def note_exceptions(frame, event, argument):
    if event == "exception":
        print(frame.f_code.co_name, repr(argument[1]))
    return note_exceptions


sys.settrace(note_exceptions)
loops_over_it()
sys.settrace(None)
