"""Divide the same work among few threads and among many, and show what each costs: crowds.py [THREADS]."""
import queue
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

FEW = 2
type Job = Callable[[], object]
total = 0


def computing(threads: int) -> Job:
    return lambda: sum(i * i % 7 for i in range(6_400_000 // threads))


def allocating(threads: int) -> Job:
    return lambda: sum(len({"key": [str(i), (i, i)]}) for i in range(640_000 // threads))


def updating_a_global(threads: int) -> Job:
    def job() -> None:
        global total
        for _ in range(1_280_000 // threads):
            total += 1

    return job


def filling_one_dict_and_list(threads: int) -> Job:
    counts: Counter[int] = Counter()
    items: list[int] = []

    def job() -> None:
        for i in range(640_000 // threads):
            counts[i % 1000] += 1
            items.append(i)

    return job


def taking_one_lock(threads: int) -> Job:
    lock = threading.Lock()

    def job() -> None:
        for _ in range(640_000 // threads):
            with lock:
                pass

    return job


def swapping_objects_through_a_queue(threads: int) -> Job:
    shared: queue.Queue[list[int]] = queue.Queue()

    def job() -> None:
        for i in range(64_000 // threads):
            shared.put([i])
            shared.get().append(i)

    return job


def meeting_at_a_barrier(threads: int) -> Job:
    barrier = threading.Barrier(threads)
    return lambda: [barrier.wait() for _ in range(12_800 // threads)]


def making_classes(threads: int) -> Job:
    return lambda: [type("C", (), {"x": i})() for i in range(12_800 // threads)]


def cost(job: Job, threads: int) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    with ThreadPoolExecutor(threads) as pool:
        for future in [pool.submit(job) for _ in range(threads)]:
            future.result()
    return f"{time.perf_counter() - wall:7.2f}s {time.process_time() - cpu:6.2f}s"


def main(many: str = "64") -> None:
    print(f"{FEW:8} threads {many:>8} threads   (wall time, CPU time)")
    for case in (computing, allocating, updating_a_global, filling_one_dict_and_list, taking_one_lock,
                 swapping_objects_through_a_queue, meeting_at_a_barrier, making_classes):
        print(*[cost(case(n), n) for n in (FEW, int(many))], " ", case.__name__.replace("_", " "), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
