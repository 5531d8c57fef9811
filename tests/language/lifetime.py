"""When finalizers run: cycles, chains, resurrection and `del`, and never on a live object."""

import atexit
import collections
import contextvars
import functools
import gc
import io
import itertools
import operator
import queue
import sys
import threading
import weakref

log = []


class Mortal:
    def __init__(self, name, link=None):
        self.name, self.link = name, link

    def __del__(self):
        log.append(self.name)

    def __lt__(self, other):
        gc.collect()
        return False


def died():
    names = log.copy()
    log.clear()
    return names


def collected():
    gc.collect()
    return died()


# `del` of the last reference acts at once, from the outside in.
first = Mortal("outer", [Mortal("inner")])
second = first
del first
assert died() == []
del second
assert died() == ["outer", "inner"]


def local_variable():
    x = Mortal("local")
    watcher = weakref.ref(x, lambda _: log.append("callback"))
    del x
    return watcher(), died()


assert local_variable() == (None, ["local", "callback"])

# A cycle waits for a collection, which calls the callbacks first.
gc.disable()
a = Mortal("a")
a.link = Mortal("b", a)
watcher = weakref.ref(a, lambda _: log.append("callback"))
del a
assert died() == []
assert collected() == ["callback", "a", "b"] and watcher() is None
gc.enable()

head = None
for n in range(3000):
    head = Mortal(n, head)
head = None
assert collected() == list(reversed(range(3000)))

# What a finalizer saves is alive.
pool = []


class Lease(Mortal):
    def __del__(self):
        pool.append(self.link)


head = Mortal("one", Mortal("two", Lease("lease", Mortal("connection"))))
head = None
assert collected() == ["one", "two"]
pool.clear()
assert collected() == ["connection"]


# Far down a chain, each object is still finalized only once.
head = Lease("lease", Mortal("connection"))
for n in range(100):
    head = Mortal(n, head)
head = None
early = collected()
pool.clear()
assert early + collected() == [*reversed(range(100)), "connection"]


class Phoenix(Mortal):
    def __del__(self):
        log.append(self.name)
        pool.append(self)


bird = Phoenix("bird")
bird.link = bird
bird = None
assert collected() == ["bird"] and gc.is_finalized(pool[0]) and pool[0].link is pool[0]
pool.clear()
assert collected() == []


def suspended(box):
    try:
        yield
    finally:
        log.append("finally")


box = []
box.append(suspended(box))
next(box[0])
box = None
assert collected() == ["finally"]


# Only a cycle and one built-in keep each of these objects.
def looped(name):
    m = Mortal(name)
    m.link = m
    return m


def collecting(name):
    gc.collect()
    return looped(name)


def in_generator(x):
    yield


def in_exception(x):
    try:
        raise ValueError
    except ValueError as error:
        return error


def in_queue(x):
    q = queue.SimpleQueue()
    q.put(x)
    return q


def in_local(x):
    local = threading.local()
    local.x = x
    return local


def in_context(x):
    context = contextvars.Context()
    context.run(contextvars.ContextVar("v").set, x)
    return context


def in_cache(x):
    cached = functools.lru_cache(lambda key: None)
    cached(x)
    return cached


def in_tee(x):
    ahead, behind = itertools.tee(iter({x}))
    next(ahead)
    return behind


holders = [
    in_generator, in_exception, in_queue, in_local, in_context, in_cache, in_tee,
    itertools.repeat, slice, property, staticmethod, StopIteration, operator.itemgetter,
    lambda x: lambda: x, lambda x: x.__lt__, lambda x: [x].append, lambda x: iter((x,)), lambda x: frozenset([x]),
    lambda x: collections.deque([x]), lambda x: collections.OrderedDict(k=x), lambda x: collections.defaultdict(x.__lt__),
    lambda x: {1: x}.values(), lambda x: functools.partial(print, end=x), lambda x: zip([x]), lambda x: list[x],
    lambda x: type("T", (), {"x": x})(), lambda x: AttributeError(obj=x), lambda x: super(Mortal, x),
]  # fmt: skip
kept = [hold(looped(n)) for n, hold in enumerate(holders)]
atexit.register(id, looped("atexit"))
assert collected() == []
kept = None
assert sorted(collected()) == list(range(len(holders)))

for build in list, tuple, set, sorted, collections.deque, dict.fromkeys, lambda items: [*items], lambda items: [*zip(items, items)]:
    result = build(map(collecting, "abcd"))
    assert died() == [], build
    result = None
    assert sorted(collected()) == list("abcd"), build


# Only the interpreter holds these objects while it runs other code.
def collects_on_exit():
    try:
        yield
    finally:
        gc.collect()


class Carrier(Exception):
    def __init__(self):
        self.load = looped("held")


class Collector(Exception):
    def __init__(self):
        gc.collect()


def unwinding():
    for _ in collects_on_exit():
        raise Carrier


def returning():
    for _ in collects_on_exit():
        return looped("held")


def making_a_cause():
    raise Carrier from Collector


def closing():
    class Raw(io.BytesIO):
        def flush(self):
            raise Carrier

        def close(self):
            super().close()
            gc.collect()

    io.TextIOWrapper(Raw()).close()


def starred_arguments():
    return getattr(*(make() for make in (Lazy, lambda: "missing", lambda: looped("held"))))


class Lazy:
    def __getattr__(self, name):
        gc.collect()
        raise AttributeError(name)


def in_outer_context():
    variable = contextvars.ContextVar("v")
    token = variable.set(looped("held"))
    contextvars.Context().run(gc.collect)
    value = variable.get()
    variable.reset(token)
    return value


def unpacking():
    a, b = map(lambda make: make(), [lambda: looped("held"), gc.collect])
    return a


for scene in unwinding, returning, making_a_cause, closing, starred_arguments, in_outer_context, unpacking:
    try:
        result = scene()
    except Carrier as error:
        result = error.load
    assert died() == [], scene
    result = None
    assert collected() == ["held"], scene

# Another thread's variables and unfinished results count too, and its waiting hides no garbage.
arrived, resume = threading.Barrier(3), threading.Event()


def pause(x):
    arrived.wait()
    resume.wait()


def source():
    yield looped("half-built")
    pause(None)


threads = [threading.Thread(target=lambda: pause(looped("argument"))), threading.Thread(target=lambda: list(source()))]
for thread in threads:
    thread.start()
arrived.wait()
assert collected() == []
resume.set()
for thread in threads:
    thread.join()
resume.clear()
waiter = threading.Thread(target=resume.wait)
waiter.start()
assert sorted(collected()) == ["argument", "half-built"]
resume.set()
waiter.join()

x = object()
before = sys.getrefcount(x)
more = [x, x, {x: x}]
assert sys.getrefcount(x) == before + 4
