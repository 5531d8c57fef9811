"""Time-based UUIDs that differ however many threads ask at once, which the library's own version doesn't promise."""

import _thread
import os
import time

has_uuid_generate_time_safe = 0
has_stable_extractable_node = 0

_TICKS_BEFORE_1970 = 122_192_928_000_000_000  # of 100 ns, from 15 October 1582

_lock = _thread.allocate_lock()
_last_tick = 0
_sequence = int.from_bytes(os.urandom(2)) & 0x3FFF


def generate_time_safe() -> tuple[bytes, None]:
    """Return the bytes of a version 1 UUID, and None, as it is unknown whether other processes can make the same."""
    global _last_tick
    from uuid import getnode

    with _lock:
        tick = _last_tick = max(time.time_ns() // 100 + _TICKS_BEFORE_1970, _last_tick + 1)
    stamp = (tick & 0xFFFFFFFF) << 32 | (tick >> 32 & 0xFFFF) << 16 | 0x1000 | tick >> 48
    return stamp.to_bytes(8) + (_sequence | 0x8000).to_bytes(2) + getnode().to_bytes(6), None
