"""Ten threads add a million numbers to one total, under one lock."""
from threading import Lock

from timing import on_threads, timed

THREADS, NUMBERS = 10, 1_000_000
lock = Lock()
total = 0


def add(index: int) -> None:
    global total
    for n in range(index, NUMBERS, THREADS):
        with lock:
            total += n


with timed("ten threads"):
    on_threads(THREADS, add)
print("sum:", total)
