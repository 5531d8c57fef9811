"""Spreads a search for the longest Collatz chain over Celery workers that use the thread pool.

It starts redis-server on loopback, and the workers under the interpreter that runs it.
It needs redis-server on the PATH, and the packages celery and redis.
"""
import argparse
import gc
import os
import socket
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from celery import Celery, current_task, signals

LIMIT = 1_000_000
CHUNK = 25_000
ANSWER = (525, 837_799)

# A thread pool that has used up its prefetched tasks idles for up to a second before it asks for more.
app = Celery("collatz", worker_prefetch_multiplier=LIMIT // CHUNK)


def chain_length(n: int) -> int:
    length = 1
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        length += 1
    return length


def longest_chain(start: int, stop: int) -> tuple[int, int, str]:
    """Return the length and first number of the longest chain, and the worker that found it."""
    length, first = max((chain_length(n), n) for n in range(start, stop))
    return length, first, current_task.request.hostname


search = app.task(longest_chain, name="longest_chain")


@contextmanager
def running(command: list[str], ready: str) -> Iterator[None]:
    """Keep a server running, from the moment that its output says `ready`."""
    with subprocess.Popen(command, cwd=Path(__file__).parent, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not any(ready in line for line in server.stdout or ()):
                sys.exit(f"{command[0]} did not start")
            yield
        finally:
            server.terminate()
            server.communicate()


def start_broker(servers: ExitStack) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    servers.enter_context(running(command, ready="Ready to accept connections"))
    servers.callback(gc.collect)  # the finalizers of Celery's results talk to the broker
    os.environ["CELERY_BROKER_URL"] = os.environ["CELERY_RESULT_BACKEND"] = f"redis://127.0.0.1:{port}"


def start_worker(servers: ExitStack, name: str, threads: int) -> None:
    command = [sys.executable, "-m", "celery", "--quiet", "--app", Path(__file__).stem, "worker", "--hostname", name]
    command += ["--pool", "threads", "--concurrency", str(threads), "--without-mingle"]
    servers.enter_context(running(command, ready="taking tasks"))


def announce(**_: object) -> None:
    print("taking tasks", file=sys.__stdout__, flush=True)


signals.worker_ready.connect(announce)


def spread_search() -> list[tuple[int, int, str]]:
    # Not celery.group, which relies on reference counts; see docs/packages.md.
    pending = [search.delay(start, min(start + CHUNK, LIMIT)) for start in range(1, LIMIT, CHUNK)]
    return [result.get() for result in pending]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--threads", type=int, default=2, help="in each worker")
    options = parser.parse_args()
    if min(options.workers, options.threads) < 1:
        parser.error("there must be at least one worker and one thread")

    with ExitStack() as servers:
        start_broker(servers)
        for number in range(options.workers):
            start_worker(servers, f"worker{number + 1}@localhost", options.threads)
        started = time.perf_counter()
        results = spread_search()
        elapsed = time.perf_counter() - started

    length, first, _ = max(results)
    print(f"the longest chain below {LIMIT:,} starts at {first:,} and has {length} numbers")
    for worker, tasks in sorted(Counter(worker for *_, worker in results).items()):
        print(f"{worker} ran {tasks} tasks")
    print(f"{elapsed:.2f} s")
    if (length, first) != ANSWER:
        sys.exit("that is wrong")


if __name__ == "__main__":
    main()
