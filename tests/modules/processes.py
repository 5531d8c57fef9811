import multiprocessing
import os
import signal
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.shared_memory import SharedMemory

from support import raises


def count(start, total, name):
    start.wait()
    for _ in range(2000):
        with total.get_lock():
            total.value += 1
    memory = SharedMemory(name)
    memory.buf[0] = 7
    memory.close()


def interrupt(number, frame):
    raise TimeoutError


def main():
    context = multiprocessing.get_context("spawn")
    start, total, memory = context.Barrier(2), context.Value("i"), SharedMemory(create=True, size=10)
    workers = [context.Process(target=count, args=(start, total, memory.name)) for _ in range(2)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert (total.value, memory.buf[0]) == (4000, 7)
    memory.close()
    memory.unlink()

    lock = context.Lock()
    with lock:
        assert not lock.acquire(timeout=0.01)
        signal.signal(signal.SIGALRM, interrupt)
        with raises(TimeoutError):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            lock.acquire()
    with raises(ValueError, "semaphore or lock released too many times"):
        lock.release()
    with raises(AssertionError, "attempt to release recursive lock not owned by thread"):
        context.RLock().release()

    with ProcessPoolExecutor(1, context) as pool:
        assert pool.submit(os.getppid).result() == os.getpid()
        with raises(BrokenProcessPool):
            pool.submit(os._exit, 1).result()


if __name__ == "__main__":
    main()
