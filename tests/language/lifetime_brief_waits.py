"""Short waits in a row get a lock that a dropped generator holds, beside a thread that computes."""

import threading

lock = threading.Lock()
stop = False


def holder():
    with lock:
        yield


def drop():
    next(holder())


def spin():
    while not stop:
        pass


spinner = threading.Thread(target=spin)
spinner.start()
try:
    drop()
    for _ in range(100):
        if lock.acquire(timeout=0.2):
            break
    else:
        raise AssertionError("the lock was never released")
finally:
    stop = True
    spinner.join()
