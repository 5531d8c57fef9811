"""Threads that wait do not keep a collection from finding garbage."""

import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor


class Result:
    def __init__(self, _):
        self.itself = self


with ThreadPoolExecutor(5) as pool:
    for result in pool.map(Result, range(10)):
        reference = weakref.ref(result)
        del result
        for _ in range(100):  # a worker may still be on its way to its wait
            gc.collect()
            if reference() is None:
                break
            time.sleep(0.1)
        assert reference() is None
