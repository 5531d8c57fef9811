"""What the examples share."""
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def timed(label: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{label:<16} {time.perf_counter() - started:7.3f} s")


def on_threads(count: int, work: Callable[[int], object]) -> None:
    """Call work(0), work(1) and so on, each on its own thread, and wait for them all."""
    threads = [Thread(target=work, args=(index,)) for index in range(count)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
