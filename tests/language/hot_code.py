"""What a program can see stays the same once its code is hot."""

import gc
import io
import random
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


# A generator runs ahead of its consumer only while nobody can tell.
class Loud:
    def __radd__(self, total):
        events.append("added")
        return self

    __add__ = __radd__


def announce(items):
    for item in items:
        events.append("yielded")
        yield item


def nested(items, depth):
    yield from nested(items, depth - 1) if depth else announce(items)


for _ in range(3):
    events = []
    assert sum(nested([1, True, 0.5] * HOT, 3)) == 2.5 * HOT
    events = []
    assert isinstance(sum(nested([1, 2, Loud(), 3, 4], 3)), Loud)
    assert events == ["yielded"] * 3 + ["added", "yielded", "added", "yielded", "added"]
    seen = []
    seen.extend(len(seen) for _ in range(HOT))
    assert seen == list(range(HOT))
    items = nested(range(HOT), 2)
    assert [next(items), next(items)] == [0, 1] and list(items) == list(range(2, HOT))
    with raises(ZeroDivisionError):
        max(1 // (HOT - n) for n in range(HOT + 1))


# A recursive call whose base case is inlined runs once, and has all of its frames.
def descend(n, bottom):
    if n == 0:
        return 1 // bottom
    calls.append(n)
    return descend(n - 1, bottom) + 1


calls = []
assert sum(descend(2, 1) for _ in range(HOT)) == 3 * HOT and len(calls) == 2 * HOT
with raises(ZeroDivisionError) as caught:
    descend(2, 0)
assert [frame.f_locals.get("n") for frame, _ in traceback.walk_tb(caught.exception.__traceback__)][1:] == [2, 1, 0]


# Keys that are equal to simple ones without being simple are still found.
def count_found(keys, container):
    return sum([(key, 1) in container for key in keys] + [key in container for key in keys])


for kind in (set, dict.fromkeys, list):
    assert count_found([1] * HOT, kind([(1, 1), 1])) == 2 * HOT
    assert count_found([1] * HOT, kind([(1.0, True), 1.0])) == 2 * HOT
    assert count_found([True, 1.0], kind([(1, 1), 1])) == 4


# A class may change under code that has taken its special methods for granted.
class Tally(dict):
    pass


def bump(tally):
    for _ in range(HOT):
        tally["n"] += 1
    return dict(tally)


assert bump(Tally(n=0)) == {"n": HOT}
Tally.__getitem__ = lambda self, key: 6
assert bump(Tally(n=0)) == {"n": 7}


class Scaled:
    def __rmul__(self, factor):
        calls.append(factor)
        return NotImplemented if factor < 0 else factor


def scale(factors, by):
    return [factor * by for factor in factors]


calls = []
with raises(TypeError, "unsupported operand type(s) for *: 'int' and 'Scaled'"):
    scale([1] * HOT + [-1], Scaled())
assert len(calls) == HOT + 1


# An inlined call that turns out to need a frame must not do again what it has done so far.
def draw(rng, n):
    drawn = rng.random()
    return drawn if n & 7 else repr(drawn)


def copy_byte(source, sink, n):
    written = sink.write(source.read(1))
    return written if n & 7 else repr(written)


def draw_and_copy_all(rng, source, sink):
    for n in range(4 * HOT):
        draw(rng, n)
        copy_byte(source, sink, n)
    return rng.random(), source.tell(), sink.tell()


alike = random.Random(1)
alike.getrandbits(64 * 4 * HOT)
assert draw_and_copy_all(random.Random(1), io.BytesIO(bytes(8 * HOT)), io.BytesIO()) == (alike.random(), 4 * HOT, 4 * HOT)


# Paths that meet may each have made a function of its own.
def define_and_call(n):
    if n & 1:
        def step(x):
            return x + 1
    else:
        def step(x):
            return x * 2
    return step(n)


assert [define_and_call(n) for n in range(HOT)] == [n + 1 if n & 1 else n * 2 for n in range(HOT)]


# From a trace function, a search for objects comes to the calling frames' machine code, which is not made of values.
def ignore_options(n, **options):
    if n < 0:
        return options
    return n


def trace_when_hot(sought):
    for n in range(30 * HOT):
        ignore_options(n)
    found = []
    sys.settrace(lambda *_: found.append(any(other is sought for other in gc.get_objects())))
    ignore_options(0)
    sys.settrace(None)
    return found


assert trace_when_hot([[]]) == [True]
