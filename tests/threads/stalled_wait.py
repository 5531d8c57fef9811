"""A lock that only a dropped generator's finally block releases does not hang its waiter."""
import threading

lock = threading.Lock()


def holding():
    with lock:
        yield


generators = [holding()]
next(generators[0])
generators.clear()
assert lock.acquire()
