# gorgon only: threads run one piece of code while its classes, globals and generators change under it.
import sys
import threading

from support import in_parallel

TIMES = 5000


class Shape:
    def __init__(self, size):
        self.size = size

    def area(self):
        return self.size * self.size


def measure(size):
    return sum(Shape(size).area() + offset for _ in range(TIMES))


def meddle():
    global offset
    area = Shape.area
    for n in range(TIMES):
        Shape.area = area if n % 2 else lambda self: area(self)
        offset = 0
        globals()[f"filler{n % 300}"] = n


offset = 0
results = in_parallel(lambda: measure(3), lambda: measure(0.5), lambda: measure(2**40), meddle)
assert results[:3] == [9 * TIMES, TIMES / 4, 2**80 * TIMES]


def drain():
    taken = []
    while True:
        try:
            for n in source:
                taken.append(n)
            return taken
        except ValueError:  # another thread is running it
            pass


source = (n for n in range(4 * TIMES))
assert sorted(sum(in_parallel(*[drain] * 4), [])) == list(range(4 * TIMES))


def spin(idents):
    laps, stop = 0, False
    idents.append(threading.get_ident())
    while not stop:
        laps += 1
    return laps


def interfere(idents):
    while not idents:
        pass
    frame = sys._current_frames()[idents[0]]
    while frame.f_code is not spin.__code__:
        frame = frame.f_back
    while frame.f_locals["laps"] == 0:
        pass
    frame.f_locals["stop"] = True


idents = []
assert in_parallel(lambda: spin(idents), lambda: interfere(idents))[0] > 0
