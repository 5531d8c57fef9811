"""Formulas tokenized, parsed by recursive descent and evaluated by walking their trees."""
import operator
import random
import sys
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Union

CHUNKS = 8
SIZE = 850  # formulas per chunk
NAMES = ["price", "count", "tax", "weight"]
OPERATORS = {"<": operator.lt, ">": operator.gt, "+": operator.add, "-": operator.sub, "*": operator.mul}
PRECEDENCE = [("<", ">"), ("+", "-"), ("*",)]

Expression = Union["Number", "Name", "Binary"]


@dataclass
class Number:
    value: int

    def evaluate(self, row: dict[str, int]) -> int:
        return self.value


@dataclass
class Name:
    name: str

    def evaluate(self, row: dict[str, int]) -> int:
        return row[self.name]


@dataclass
class Binary:
    symbol: str
    left: Expression
    right: Expression

    def evaluate(self, row: dict[str, int]) -> int:
        return int(OPERATORS[self.symbol](self.left.evaluate(row), self.right.evaluate(row)))


def tokenize(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = start + 1
        if text[start].isalnum():
            while end < len(text) and text[end].isalnum():
                end += 1
        if not text[start].isspace():
            yield text[start:end]
        start = end


class Parser:
    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        self.token = next(self.tokens, "")

    def take(self) -> str:
        token, self.token = self.token, next(self.tokens, "")
        return token

    def expression(self, level: int = 0) -> Expression:
        if level == len(PRECEDENCE):
            return self.atom()
        tree = self.expression(level + 1)
        while self.token in PRECEDENCE[level]:
            tree = Binary(self.take(), tree, self.expression(level + 1))
        return tree

    def atom(self) -> Expression:
        token = self.take()
        if token.isdigit():
            return Number(int(token))
        if token.isidentifier():
            return Name(token)
        if token != "(":
            raise ValueError(f"unexpected {token!r}")
        tree = self.expression()
        if self.take() != ")":
            raise ValueError("unclosed parenthesis")
        return tree


def make_formula(rng: random.Random, depth: int) -> str:
    if depth == 0:
        return rng.choice(NAMES) if rng.random() < 0.6 else str(rng.randrange(100))
    text = f"{make_formula(rng, depth - 1)} {rng.choice('+++--**<>')} {make_formula(rng, rng.randrange(depth))}"
    return f"({text})" if rng.random() < 0.6 else text


def work(chunk: int) -> int:
    crc, rng = 0, random.Random(chunk)
    rows = [{name: rng.randrange(50) for name in NAMES} for _ in range(20)]
    for _ in range(SIZE):
        tree = Parser(make_formula(rng, 7)).expression()
        crc = zlib.crc32(repr([tree.evaluate(row) for row in rows]).encode(), crc)
    return crc


def main() -> None:
    threads = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with ThreadPoolExecutor(threads) as pool:
        results = list(pool.map(work, range(CHUNKS)))
    print("formula_eval", *(f"{crc:08x}" for crc in results))


if __name__ == "__main__":
    main()
