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
    with get_context("spawn").Pool(2) as pool:
        pool.map(countdown, [1, 1])  # starting the processes is not the point
        with timed("two processes"):
            pool.map(countdown, [START, START], chunksize=1)
