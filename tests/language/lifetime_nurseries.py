# gorgon only
"""What waits in a nursery is finalized in the end, with or without a call of gc.collect."""

import gc
import weakref

COUNT = 3000
events = []


class Plain:
    pass


class Finalized:
    def __del__(self):
        events.append("del")


def guarded():
    try:
        yield
    finally:
        events.append("finally")


def drop_many():
    references = [weakref.ref(Plain(), lambda _: events.append("callback")) for _ in range(COUNT)]
    for _ in range(COUNT):
        Finalized()
        next(guarded())
    return references


references = drop_many()
while not all(events.count(kind) > COUNT - 10 for kind in ("callback", "del", "finally")):
    garbage = [bytes(65536) for _ in range(256)]
gc.collect()
assert len(events) == 3 * COUNT and not any(reference() for reference in references)

events.clear()
references = drop_many()
gc.collect()
assert len(events) == 3 * COUNT

kept = Plain()
unwanted = [weakref.ref(kept), weakref.proxy(kept), weakref.ref(kept, events.append)]
assert weakref.getweakrefcount(kept) == 3
unwanted.clear()
gc.collect()
assert weakref.getweakrefcount(kept) == 0


class Dropper:
    def __del__(self):
        self.held.clear()


# What a finalizer drops is finalized by the same collection, even in a cycle.
events.clear()
held = [Finalized()]
held[0].me = held[0]
dropper = Dropper()
dropper.held, dropper.me = held, dropper
dropper = None
gc.collect()
assert events == ["del"]
