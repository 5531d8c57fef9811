# gorgon only
"""Cycles with finalizers are found without a call of gc.collect, and gc.disable holds finalizers back."""

import gc
import time
import weakref

finalized = []


class Plain:
    pass


class Looped:
    def __init__(self):
        self.me = self

    def __del__(self):
        finalized.append(True)


Looped()
while not finalized:
    garbage = [bytes(4096) for _ in range(256)]


def with_gc_disabled():
    """weakref.finalize counts on this to loop over its registry at exit."""
    for _ in range(3000):
        weakref.finalize(Plain(), finalized.append, True)
    gc.disable()
    start, calls = time.monotonic(), len(finalized)
    for _ in range(100):
        garbage[:] = [bytes(4096) for _ in range(256)]
    assert len(finalized) == calls or time.monotonic() - start > 0.9
    while len(finalized) == calls:  # they are not held back for good
        garbage[:] = [bytes(4096) for _ in range(256)]


with_gc_disabled()
