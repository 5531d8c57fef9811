"""Show how each case's time grows when its input is ten times as large: sizes.py [REGEXP].

Ten times the input should take about ten times as long. A case that takes three times what it should is marked.
"""
import importlib
import re
import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

MODULES = """array asyncio bz2 codecs collections contextlib contextvars copy csv decimal functools heapq io itertools
json lzma marshal math pickle queue random re sqlite3 struct sys threading types unicodedata weakref
xml.etree.ElementTree zlib"""
LONG_ENOUGH = 0.004  # seconds, for the smaller input
TOLERANCE = 3

type Case = Callable[[int], None]


def cases() -> Iterator[tuple[str, float, Case]]:
    """Yield each case's name, the power of n that its time may grow as, and its code."""
    scope: dict[str, Any] = {}
    for module in MODULES.split():
        importlib.import_module(module)
        package = module.partition(".")[0]
        scope[package] = sys.modules[package]
    for paragraph in Path(__file__).with_suffix(".txt").read_text("utf-8").split("\n\n")[1:]:
        title, _, code = paragraph.partition("\n")
        name, _, power = title.partition(" ^ ")
        exec("def case(n):\n" + textwrap.indent(code, " "), scope)
        yield name, float(power or 1), scope["case"]


def seconds(case: Case, n: int) -> float:
    started = time.thread_time()
    case(n)
    return time.thread_time() - started


def growth(case: Case, allowed: float) -> tuple[int, float]:
    """Return a size that takes long enough to time, and how much longer ten times that takes."""
    n = 100
    while seconds(case, n) < LONG_ENOUGH or (small := seconds(case, n)) < LONG_ENOUGH:
        n *= 2
    large = seconds(case, 10 * n)
    if large > allowed * small:  # perhaps a collection fell into it
        large = min(large, seconds(case, 10 * n))
    return n, large / small


def main(pattern: str = "") -> None:
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(10**8)
    print(f"{'n':>9} {'10n / n':>8}")
    for name, power, case in cases():
        if re.search(pattern, name):
            allowed = TOLERANCE * 10**power
            n, ratio = growth(case, allowed)
            print(f"{n:9} {ratio:8.1f}  {name}{'   <- grows too fast' if ratio > allowed else ''}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
