"""Locks exclude, time out, and may be released by any thread."""
import threading

from support import in_parallel, raises


def count_under(lock):
    box = [0]

    def work():
        for _ in range(2000):
            with lock:
                seen = box[0]
                box[0] = abs(seen) + 1

    in_parallel(*[work] * 6)
    return box[0]


for kind in threading.Lock, threading.RLock, threading.Semaphore, threading.Condition:
    assert count_under(kind()) == 12000, kind

lock = threading.Lock()
assert lock.acquire() and lock.locked()
assert repr(lock).startswith("<locked _thread.lock object at 0x")
assert in_parallel(lambda: lock.acquire(False), lambda: lock.acquire(timeout=0.01)) == [False, False]
in_parallel(lock.release)
assert not lock.locked()
with raises(RuntimeError, "release unlocked lock"):
    lock.release()
with raises(ValueError, "can't specify a timeout for a non-blocking call"):
    lock.acquire(False, 1)
with raises(ValueError, "timeout value must be a non-negative number"):
    lock.acquire(timeout=-2)
with raises(OverflowError):
    lock.acquire(timeout=1e100)

reentrant = threading.RLock()
with reentrant, reentrant:
    assert f"owner={threading.get_ident()} count=2" in repr(reentrant)
    assert in_parallel(lambda: reentrant.acquire(timeout=0.01)) == [False]
    with raises(RuntimeError, "cannot release un-acquired lock"):
        in_parallel(reentrant.release)
assert not reentrant.locked()

# Waiters that give up must not swallow the wake-up of those that stay.
def impatient():
    for _ in range(300):
        if lock.acquire(timeout=0.00001):
            lock.release()


def patient():
    for _ in range(3000):
        with lock:
            pass


in_parallel(impatient, impatient, patient, patient)
assert not lock.locked()
