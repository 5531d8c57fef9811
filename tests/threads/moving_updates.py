# gorgon only: `x.count += 1` loses nothing while another thread changes where the attribute is kept.
import threading
import types

from support import in_parallel

THREADS, TIMES, OBJECTS = 3, 4, 3000


class Open:
    def __init__(self):
        self.count = 0


class Twin(Open): ...


class Defaulted:
    count = 0


class SlottedList(list):
    __slots__ = ("count",)

    def __init__(self):
        self.count = 0


def with_count(x):
    x.count = 0
    return x


def add_attributes(x):
    for n in range(TIMES * 3):
        setattr(x, f"extra{n}", n)


def check(make, move):
    objects = [make() for _ in range(OBJECTS)]
    start = threading.Barrier(THREADS + 1)

    def update():
        start.wait()
        for x in objects:
            for _ in range(TIMES):
                x.count += 1

    def move_all():
        start.wait()
        for x in objects:
            move(x)

    in_parallel(move_all, *[update] * THREADS)
    assert {x.count for x in objects} == {THREADS * TIMES}, (make, move)


check(Open, vars)
check(Open, add_attributes)
check(Open, lambda x: setattr(x, "__class__", Twin))
check(Defaulted, id)
check(Defaulted, add_attributes)
check(SlottedList, id)
check(lambda: type("Heir", (Defaulted,), {}), id)
for make in types.SimpleNamespace, Exception, lambda: types.ModuleType("m"), lambda: lambda: 0:
    check(lambda: with_count(make()), vars)
