"""Time the cases of one table, and print them as JSON: harness.py TABLE [REGEXP [SECONDS]].

A table is a Python file. Each expression statement at its top level is a case, and the rest is set-up.
A case that depends on N, which a table imports from here, runs on a small input and on a large one.
A case must leave its inputs as it found them, and give a value whose repr is the same on every interpreter.

A case's time is the median CPU time of five windows of SECONDS each. That includes allocating and sweeping,
but seldom one of Gorgon's collections, whose cost shows in whole programs.
"""
import ast
import json
import os
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from typing import Any

SIZES = 10, 2000
N = SIZES[0]
WINDOWS = 5
LOOP = "def loop(_count):\n    for _ in range(_count):\n        _result = ({})\n    return _result"


def names(node: ast.AST) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name)}


def defined(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Assign):
        return set().union(*map(names, statement.targets))
    return names(statement.target) if isinstance(statement, ast.AnnAssign) else set()


def digest(value: object) -> str:
    text = re.sub(r" at 0x\w+", "", ascii(sorted(value) if isinstance(value, set | frozenset) else value))
    return text if len(text) <= 60 else f"{text[:50]}...{zlib.crc32(text.encode()):08x}"


def timed(loop: Callable[[int], object], count: int) -> float:
    started = time.process_time()
    loop(count)
    return time.process_time() - started


def seconds_each(loop: Callable[[int], object], window: float) -> float:
    count = 1
    while (spent := timed(loop, count)) < window / 4:
        count *= 4
    count = int(count * window / spent) + 1
    return sorted(timed(loop, count) for _ in range(WINDOWS))[WINDOWS // 2] / count


def warm_heap() -> None:
    """Fault in the memory that a collector cycles through, for which the first cases would otherwise pay."""
    for _ in range(20_000):
        bytearray(8000)


def cases(path: str, size: int) -> Iterator[tuple[str, Callable[[int], object]]]:
    """Run the set-up, and yield each case's name with a function that repeats it."""
    global N
    N = size
    with open(path, encoding="utf-8") as file:
        body = ast.parse(file.read()).body
    table = os.path.basename(path).removesuffix(".py")
    module = sys.modules[table] = type(sys)(table)
    scope: dict[str, Any] = vars(module)
    sized = {"N"}
    for statement in body[1:]:  # after the docstring
        scales = bool(names(statement) & sized)
        if not isinstance(statement, ast.Expr):
            exec(compile(ast.Module([statement], []), path, "exec"), scope)
            sized |= defined(statement) if scales else set()
        elif scales or size == SIZES[0]:
            source = ast.unparse(statement)
            exec(LOOP.format(source), scope)
            yield f"{table}: {source}" + (f" @{size}" if scales else ""), scope.pop("loop")


def main(path: str, pattern: str = "", window: str = "0.002") -> None:
    sys.modules["harness"] = sys.modules[__name__]
    warm_heap()
    print(json.dumps([
        {"name": name, "result": digest(loop(1)), "seconds": seconds_each(loop, float(window))}
        for size in SIZES for name, loop in cases(path, size) if re.search(pattern, name)
    ]))


if __name__ == "__main__":
    main(*sys.argv[1:])
