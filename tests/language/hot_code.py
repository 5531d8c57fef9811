"""What a program can see stays the same once its code is hot."""

import sys
import threading
import traceback

from support import raises

HOT = 30_000


class Ratio:
    def __init__(self, top, bottom):
        self.top, self.bottom = top, bottom

    @property
    def value(self):
        scaled = self.top * 10
        return scaled // self.bottom


def total(bottoms):
    result = 0
    for bottom in bottoms:
        result += Ratio(3, bottom).value
    return result


# An exception in an inlined call has its frames, and the objects that were never allocated.
with raises(ZeroDivisionError) as caught:
    total([2] * HOT + [0])
frames = [frame for frame, _ in traceback.walk_tb(caught.exception.__traceback__)]
assert [frame.f_code.co_name for frame in frames] == ["<module>", "total", "value"]
assert frames[1].f_locals["result"] == 15 * HOT
assert frames[2].f_locals["scaled"] == 30 and vars(frames[2].f_locals["self"]) == {"top": 3, "bottom": 0}


def grow(factor):
    n = 1
    for turn in range(HOT):
        n = n * factor if turn > HOT - 80 else n + 1
    return n


assert grow(2) == (HOT - 78) * 2**79 and grow(-0.5) == (HOT - 78) * (-0.5) ** 79


def rewrite():
    sys._getframe(1).f_locals["count"] = "text"


def count_up():
    count = 0
    for turn in range(HOT):
        count = count * 1
        if turn == HOT - 5:
            rewrite()
    return count


assert count_up() == "text"


def start_tracing(lines):
    def tracer(frame, event, arg):
        lines.append((event, frame.f_lineno - frame.f_code.co_firstlineno))
        return tracer

    sys._getframe(1).f_trace = tracer
    sys.settrace(tracer)


def traced(lines):
    for turn in range(HOT):
        if turn == HOT - 1:
            start_tracing(lines)
    return turn


lines = []
traced(lines)
sys.settrace(None)
assert lines == [("line", 1), ("line", 4), ("return", 4)]


def descend(depth):
    try:
        return descend(depth + 1)
    except RecursionError:
        return depth


assert len({descend(0) for _ in range(40)}) == 1


class Gate:
    def is_open(self):
        return False


def wait_at(gate, hot):
    turns = 0
    while not gate.is_open():
        turns += 1
        if turns == HOT:
            hot.set()


# Another thread patches the class under a loop that has inlined its method.
hot = threading.Event()
waiter = threading.Thread(target=wait_at, args=(Gate(), hot))
waiter.start()
hot.wait()
Gate.is_open = lambda self: True
waiter.join()
