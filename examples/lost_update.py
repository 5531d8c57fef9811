"""Two threads each add 1 to a global a million times, with no lock."""
from timing import on_threads

TIMES = 1_000_000
x = 0


def add(_: int) -> None:
    global x
    for _ in range(TIMES):
        x += 1


on_threads(2, add)
print("lost updates:", 2 * TIMES - x)
