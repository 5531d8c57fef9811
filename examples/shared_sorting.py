"""Two threads sort while a third wakes every 2 ms. Run it with -m gorgon.compare."""

import random
import threading
import time

NUMBERS = random.Random(1).sample(range(1_000_000), 5000)


def sort() -> None:
    for _ in range(1500):
        sorted(NUMBERS)


def tick() -> None:
    while any(sorter.is_alive() for sorter in sorters):
        time.sleep(0.002)


sorters = [threading.Thread(target=sort, name=f"sorter {number}") for number in (1, 2)]
threads = [*sorters, threading.Thread(target=tick, name="ticker")]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
