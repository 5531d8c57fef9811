"""Weak references, and objects that have something to finalize."""
import weakref
from collections.abc import Iterator
from contextlib import contextmanager


class Plain:
    pass


class Finalized:
    def __del__(self) -> None:
        pass


@contextmanager
def guarded() -> Iterator[int]:
    try:
        yield 1
    finally:
        pass


def enter() -> int:
    with guarded() as value:
        return value


kept = Plain()
reference = weakref.ref(kept)
labels = weakref.WeakKeyDictionary({kept: "kept"})

reference() is kept
weakref.ref(kept) is reference
labels[kept]
weakref.ref(Plain()) is None
Finalized() is None
enter()
