"""Serves spelling.py with each interpreter in turn, and reports its requests per second under a load from loopback."""

import argparse
import itertools
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONNECTIONS = 8
WARM_UP_SECONDS = 2
QUERIES = ["antidote", "shoulder", "threads", "industrial", "rational", "desolate"]

type Answers = dict[str, bytes]


def ask_until(deadline: float, port: int, answers: Answers) -> int:
    """Return how many requests one connection made. A word must always get the same answer."""
    count = 0
    # Not http.client, whose parsing would take processor time from a server that can use every core.
    with socket.create_connection(("127.0.0.1", port)) as connection, connection.makefile("rb") as reply:
        for word in itertools.takewhile(lambda _: time.perf_counter() < deadline, itertools.cycle(QUERIES)):
            connection.sendall(f"GET /suggest/{word} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            status, *_ = iter(lambda: reply.readline().strip(), b"")
            if not status.endswith(b"200 OK"):
                sys.exit(f"{word} got {status!r}")
            answer = reply.readline()  # Flask writes JSON as one line
            if answers.setdefault(word, answer) != answer:
                sys.exit(f"{word} got {answer!r}, and earlier {answers[word]!r}")
            count += 1
    return count


def rate(port: int, seconds: float, answers: Answers) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        counts = [pool.submit(ask_until, started + seconds, port, answers) for _ in range(CONNECTIONS)]
    return sum(count.result() for count in counts) / (time.perf_counter() - started)


def measure(python: str, seconds: float, answers: Answers) -> float:
    with subprocess.Popen([python, Path(__file__).with_name("spelling.py")], stdout=subprocess.PIPE) as server:
        try:
            port = int(next(iter(server.stdout or ()), 0)) or sys.exit(f"{python} did not start the server")
            rate(port, WARM_UP_SECONDS, answers)
            return rate(port, seconds, answers)
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", nargs="+", help="an interpreter that can import flask and waitress")
    parser.add_argument("--seconds", type=float, default=10)
    options = parser.parse_args()
    answers: Answers = {}
    rates = []
    for python in options.python:
        rates.append(measure(python, options.seconds, answers))
        print(f"{rates[-1]:8.1f} requests/s {rates[-1] / rates[0]:6.2f}x  {python}", flush=True)


if __name__ == "__main__":
    main()
