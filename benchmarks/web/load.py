"""Serves spelling.py with each interpreter in turn, and reports its requests per second under a load from loopback."""

import argparse
import http.client
import itertools
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

CONNECTIONS = 8
WARM_UP_SECONDS = 2
QUERIES = ["antidote", "shoulder", "threads", "industrial", "rational", "desolate"]

type Answers = dict[str, object]


def ask_until(deadline: float, port: int, answers: Answers) -> int:
    """Return how many requests one connection made. A word must always get the same answer."""
    connection = http.client.HTTPConnection("127.0.0.1", port)
    count = 0
    for word in itertools.takewhile(lambda _: time.perf_counter() < deadline, itertools.cycle(QUERIES)):
        connection.request("GET", f"/suggest/{word}")
        answer = json.load(connection.getresponse())
        if answers.setdefault(word, answer) != answer:
            sys.exit(f"{word} got {answer}, and earlier {answers[word]}")
        count += 1
    connection.close()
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
