"""Parse and run a small query language over rows: a regex tokenizer, match on dataclasses, dict rows."""
import operator
import random
import re
import statistics
import sys
import zlib
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

QUERIES = 190

type Row = dict[str, Any]
type Node = Column | Literal | Operation

TOKEN = re.compile(r"\s*(?:(?P<number>\d+)|'(?P<text>[^']*)'|(?P<word>\w+)|(?P<symbol>[<>=+*()]))")
OPERATORS: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    "or": (1, operator.or_), "and": (2, operator.and_), "<": (3, operator.lt), ">": (3, operator.gt),
    "=": (3, operator.eq), "like": (3, str.startswith), "+": (4, operator.add), "*": (5, operator.mul),
}


@dataclass(frozen=True)
class Column:
    name: str


@dataclass(frozen=True)
class Literal:
    value: object


@dataclass(frozen=True)
class Operation:
    symbol: str
    left: Node
    right: Node


def parse(tokens: deque[tuple[str, str]], floor: int = 0) -> Node:
    node: Node
    match tokens.popleft():
        case "number", digits:
            node = Literal(int(digits))
        case "text", text:
            node = Literal(text)
        case "symbol", "(":
            node = parse(tokens)
            tokens.popleft()
        case _, name:
            node = Column(name)
    while tokens and (symbol := tokens[0][1].lower()) in OPERATORS and OPERATORS[symbol][0] > floor:
        tokens.popleft()
        node = Operation(symbol, node, parse(tokens, OPERATORS[symbol][0]))
    return node


def evaluate(node: Node, row: Row) -> Any:
    match node:
        case Column(name):
            return row[name]
        case Literal(value):
            return value
        case Operation(symbol, left, right):
            return OPERATORS[symbol][1](evaluate(left, row), evaluate(right, row))


def run(condition: str, rows: list[Row]) -> list[Row]:
    tree = parse(deque((m.lastgroup or "", m[m.lastindex or 0]) for m in TOKEN.finditer(condition)))
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if evaluate(tree, row):
            groups.setdefault(row["city"], []).append({**row, "pay": row["rate"] * row["hours"]})
    summary = [
        dict(city=city, staff=len(members), median=statistics.median(member["pay"] for member in members),
             best=max(members, key=operator.itemgetter("pay", "name"))["name"])
        for city, members in groups.items()
    ]
    return sorted(summary, key=lambda line: (-line["staff"], line["city"]))


def work(chunk: int) -> int:
    rng = random.Random(chunk)
    cities = ["Lagos", "Lima", "Lyon", "Osaka", "Oslo", "Pune"]
    rows = [{"name": f"worker{n}", "city": rng.choice(cities), "rate": rng.randrange(15, 90), "hours": rng.randrange(45)}
            for n in range(150)]
    results = [
        run(f"(rate * hours + 50 > {rng.randrange(2000)} AND hours < {rng.randrange(20, 45)})"
            f" OR city LIKE '{rng.choice(cities)[:2]}'", rows)
        for _ in range(QUERIES)
    ]
    return zlib.crc32(repr(results).encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("query_engine", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
