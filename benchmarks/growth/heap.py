"""Show what a large live heap adds to the cost of other work: heap.py [MILLIONS of records].

The default makes about 2 GB on Gorgon, and 3 GB on CPython.
"""
import gc
import resource
import sys
import time
from collections.abc import Callable


class Record:
    def __init__(self, number: int) -> None:
        self.name = f"record {number}"
        self.tags = [number, number / 2]
        self.extra = {"number": number}


class Finalized:
    def __del__(self) -> None:
        pass


def churn() -> None:
    for i in range(10_000_000):
        Record(i)


def drop_finalized() -> None:
    for _ in range(1000):
        dropped = Finalized()
        del dropped


def report(name: str, work: Callable[[], object]) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(f"{time.perf_counter() - wall:7.2f}s {time.process_time() - cpu:7.2f}s {peak:6}M  {name}", flush=True)


def main(millions: str = "6") -> None:
    live: list[Record] = []
    print("    wall      CPU    peak")
    report("making garbage in an empty heap", churn)
    report("filling the heap", lambda: live.extend(map(Record, range(int(float(millions) * 1e6)))))
    report("making garbage", churn)
    report("dropping objects that have finalizers", drop_finalized)
    report("gc.collect()", gc.collect)


if __name__ == "__main__":
    main(*sys.argv[1:])
