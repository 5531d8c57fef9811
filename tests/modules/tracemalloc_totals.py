# gorgon only: there are totals, and no traces
import tracemalloc

from support import raises

MEGABYTE = 1 << 20
assert tracemalloc.get_traced_memory() == (0, 0) and not tracemalloc.is_tracing()
tracemalloc.start(3)
kept, dropped = bytearray(20 * MEGABYTE), bytearray(40 * MEGABYTE)
assert tracemalloc.get_traced_memory()[0] > 55 * MEGABYTE
dropped.clear()
current, peak = tracemalloc.get_traced_memory()
assert 15 * MEGABYTE < current < 35 * MEGABYTE and peak > 55 * MEGABYTE
tracemalloc.reset_peak()
assert tracemalloc.get_traced_memory()[1] < 35 * MEGABYTE
assert tracemalloc.get_traceback_limit() == 3 and tracemalloc.get_object_traceback(kept) is None
with raises(NotImplementedError):
    tracemalloc.take_snapshot()
tracemalloc.stop()
assert not tracemalloc.is_tracing()
