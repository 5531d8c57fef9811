"""Locks, queues and threads."""
import contextvars
import queue
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from harness import N

lock, reentrant, condition = threading.Lock(), threading.RLock(), threading.Condition()
local = threading.local()
local.value = 1
variable = contextvars.ContextVar("variable", default=1)


def hold(guard: Any) -> int:
    with guard:
        return 1


def pass_through(channel: Any) -> int:
    for i in range(N):
        channel.put(i)
    return sum(channel.get() for _ in range(N))


def start_and_join() -> None:
    thread = threading.Thread(target=int)
    thread.start()
    thread.join()


def use_pool() -> int:
    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(abs, range(N)))


hold(lock)
hold(reentrant)
hold(condition)
local.value
variable.get()
variable.reset(variable.set(2))
pass_through(queue.Queue())
pass_through(queue.SimpleQueue())
start_and_join()
use_pool()
