# gorgon only: there are totals, and no traces
import tracemalloc

from support import raises

# The whole heap is measured, so the sizes dwarf whatever the compiler allocates meanwhile.
UNIT = 128 << 20
assert tracemalloc.get_traced_memory() == (0, 0) and not tracemalloc.is_tracing()
tracemalloc.start(3)
kept, dropped = bytearray(2 * UNIT), bytearray(4 * UNIT)
assert tracemalloc.get_traced_memory()[0] > 5 * UNIT
dropped.clear()
current, peak = tracemalloc.get_traced_memory()
assert UNIT < current < 4 * UNIT and peak > 5 * UNIT
tracemalloc.reset_peak()
assert tracemalloc.get_traced_memory()[1] < 4 * UNIT
assert tracemalloc.get_traceback_limit() == 3 and tracemalloc.get_object_traceback(kept) is None
with raises(NotImplementedError):
    tracemalloc.take_snapshot()
tracemalloc.stop()
assert not tracemalloc.is_tracing()
