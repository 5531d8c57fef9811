"""Calls of every shape."""
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from harness import N


def plain(a: int, b: int = 2, *, c: int = 3) -> int:
    return a + b + c


def variadic(*args: int, **kwargs: int) -> int:
    return len(args) + len(kwargs)


def forward(*args: int, **kwargs: int) -> int:
    return plain(*args, **kwargs)


def adder(a: int) -> Callable[[int], int]:
    return lambda b: a + b


def depth(n: int) -> int:
    return n and depth(n - 1) + 1


def count(n: int) -> Iterator[int]:
    yield from range(n)


@contextmanager
def managed() -> Iterator[int]:
    yield 1


class Base:
    def method(self, a: int) -> int:
        return a


class Thing(Base):
    def method(self, a: int) -> int:
        return super().method(a)

    @classmethod
    def of_class(cls, a: int) -> int:
        return a

    @staticmethod
    def static(a: int) -> int:
        return a

    @property
    def value(self) -> int:
        return 1

    def __call__(self, a: int) -> int:
        return a

    def __getitem__(self, a: int) -> int:
        return a

    def __add__(self, a: int) -> int:
        return a

    def __getattr__(self, name: str) -> str:
        return name

    def __enter__(self) -> int:
        return 1

    def __exit__(self, *details: object) -> None:
        pass


def enter(manager: Any) -> object:
    with manager as value:
        return value


thing, pair, options = Thing(), (1, 2), {"b": 1, "c": 2}

plain(1, 2)
plain(1)
plain(1, c=5, b=4)
plain(*pair)
plain(1, **options)
variadic(1, 2, 3)
variadic(1, x=2)
forward(1, c=2)
adder(1)(2)
depth(50)
sum(count(N))
thing.method(1)
Thing.of_class(1)
thing.static(1)
thing.value
thing(1)
thing[1]
thing + 1
thing.absent
enter(thing)
enter(managed())
