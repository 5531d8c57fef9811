"""Two countdowns: in a row, on two threads, and in two processes."""
from multiprocessing import get_context

from timing import on_threads, timed

START = 100_000_000


def countdown(n: int) -> None:
    while n > 0:
        n -= 1


if __name__ == "__main__":
    with timed("in a row"):
        countdown(START)
        countdown(START)
    with timed("two threads"):
        on_threads(2, lambda _: countdown(START))
    context = get_context("spawn")
    started = context.Barrier(3)
    with context.Pool(2, started.wait) as pool:
        started.wait()  # starting the processes is not the point
        with timed("two processes"):
            pool.map(countdown, [START, START], chunksize=1)
