"""The threading module's primitives, queues and executors hand work over without loss."""
import queue
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

from support import in_parallel, raises

for kind in queue.SimpleQueue, queue.Queue, lambda: queue.LifoQueue(3):
    channel = kind()

    def produce():
        for n in range(500):
            channel.put(n)
        return 0

    def consume():
        return sum(channel.get() for _ in range(500))

    assert sum(in_parallel(produce, produce, produce, consume, consume, consume)) == 3 * sum(range(500))
    assert channel.empty()
    with raises(queue.Empty):
        channel.get(timeout=0.001)
    with raises(queue.Empty):
        channel.get_nowait()
    with raises(ValueError, "'timeout' must be a non-negative number"):
        channel.get(timeout=-1)

ordered = queue.SimpleQueue()
for n in range(100):
    ordered.put(n)
    ordered.put_nowait(-n)
    ordered.get()
assert ordered.qsize() == 100 and [ordered.get(), ordered.get()] == [50, -50]

barrier, rounds = threading.Barrier(4), []


def meet():
    for n in range(50):
        if barrier.wait() == 0:
            rounds.append(n)


in_parallel(*[meet] * 4)
assert rounds == list(range(50))

fired = threading.Event()
threading.Timer(0.001, fired.set).start()
assert fired.wait()

with ThreadPoolExecutor(4) as pool:
    assert list(pool.map(pow, range(50), [2] * 50)) == [n * n for n in range(50)]
    (failed,) = as_completed([pool.submit(divmod, 1, 0)])
    assert isinstance(failed.exception(), ZeroDivisionError)
