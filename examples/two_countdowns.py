"""Two countdowns: in a row, on two threads, and in two processes."""
import time
from multiprocessing import get_context

from timing import on_threads, timed


def countdown(n: int) -> None:
    while n > 0:
        n -= 1


def long_count() -> int:
    """Return a count that takes half a second or more. The policies differ in speed by hundreds of times."""
    count = 1_000_000
    while True:
        began = time.perf_counter()
        countdown(count)
        if time.perf_counter() - began >= 0.5:
            return count
        count *= 2


if __name__ == "__main__":
    start = long_count()
    print(f"counting down from {start:,}")
    with timed("in a row"):
        countdown(start)
        countdown(start)
    with timed("two threads"):
        on_threads(2, lambda _: countdown(start))
    context = get_context("spawn")
    started = context.Barrier(3)
    with context.Pool(2, started.wait) as pool:
        started.wait()  # starting the processes is not the point
        with timed("two processes"):
            pool.map(countdown, [start, start], chunksize=1)
