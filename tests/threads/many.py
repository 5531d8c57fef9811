# gorgon only: a kernel thread for each would exceed many systems' limits.
"""Ten thousand threads can be alive at once."""
import _thread

COUNT = 10_000
gate, finished = _thread.allocate_lock(), []


def wait():
    with gate:
        finished.append(_thread.get_ident())


with gate:
    handles = [_thread.start_joinable_thread(wait) for _ in range(COUNT)]
    assert _thread._count() == COUNT
for handle in handles:
    handle.join()
assert len(set(finished)) == COUNT
