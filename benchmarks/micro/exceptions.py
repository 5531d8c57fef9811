"""Raising and catching."""
import traceback
from contextlib import suppress
from typing import Any


class Refused(Exception):
    def __init__(self, code: int) -> None:
        super().__init__(f"refused with {code}")
        self.code = code


empty: dict[str, int] = {}


def fail(depth: int) -> None:
    if depth == 0:
        raise ValueError("bad")
    fail(depth - 1)


def custom() -> None:
    raise Refused(3)


def chained() -> None:
    try:
        fail(0)
    except ValueError as error:
        raise KeyError("outer") from error


def catch(function: Any, *args: object) -> object:
    try:
        return function(*args)
    except Exception as error:
        return error


def here() -> int:
    try:
        raise ValueError
    except ValueError:
        return 1


def missing_key() -> int:
    try:
        return empty["absent"]
    except KeyError:
        return 0


def suppressed() -> None:
    with suppress(ValueError):
        fail(0)


ValueError("bad")
here()
missing_key()
suppressed()
catch(fail, 0)
catch(fail, 20)
catch(custom)
catch(chained)
catch(int, "x")
catch(getattr, empty, "absent")
catch(next, iter(()))
catch(open, "/absent/file")
len(traceback.extract_stack(limit=2))
