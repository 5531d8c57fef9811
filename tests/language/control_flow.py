"""Loops, try and with statements, and the ways of leaving them."""

import sys

from support import raises

log = []


def took(*expected):
    assert log == list(expected), log
    log.clear()


def search(items, wanted):
    for item in items:
        if item is None:
            continue
        if item == wanted:
            break
    else:
        return "missing"
    return item


assert search([None, 1, 2], 2) == 2
assert search([None, 1], 2) == "missing"

n = 0
while n < 5:
    n += 2
else:
    log.append(n)
while True:
    break
else:
    log.append("unreachable")
took(6)


class Manager:
    def __init__(self, name, suppress=False):
        self.name, self.suppress = name, suppress

    def __enter__(self):
        log.append("+" + self.name)
        return self.name

    def __exit__(self, kind, value, traceback):
        log.append("-" + self.name + ("" if kind is None else ":" + kind.__name__))
        return self.suppress


def leave(how):
    for i in range(2):
        try:
            with Manager("a", suppress=how == "suppress") as a, Manager("b") as b:
                try:
                    raise KeyError(i)
                except KeyError as error:
                    if how == "return":
                        return a + b + str(error)
                    if how == "break":
                        break
                    if how == "continue":
                        continue
                    raise ValueError from None
        finally:
            log.append(sys.exception() is None)
    return "end"


assert leave("return") == "ab0"
took("+a", "+b", "-b", "-a", True)
assert leave("break") == "end"
took("+a", "+b", "-b", "-a", True)
assert leave("continue") == "end"
took(*["+a", "+b", "-b", "-a", True] * 2)
assert leave("suppress") == "end"
took(*["+a", "+b", "-b:ValueError", "-a:ValueError", True] * 2)
with raises(ValueError):
    leave("raise")
took("+a", "+b", "-b:ValueError", "-a:ValueError", False)


def clauses(error):
    try:
        if error:
            raise error
    except (KeyError, IndexError):
        log.append("lookup")
    except ValueError as caught:
        log.append(type(caught))
    else:
        log.append("else")
    finally:
        log.append("finally")
    return "caught" in locals()


assert not any([clauses(None), clauses(IndexError), clauses(ValueError)])
took("else", "finally", "lookup", "finally", ValueError, "finally")
with raises(OSError):
    clauses(OSError)
took("finally")


def value_is_fixed_before_finally():
    items = 1
    try:
        return items
    finally:
        items = 2


assert value_is_fixed_before_finally() == 1

with raises(TypeError, "'int' object does not support the context manager protocol (missed __exit__ method)"):
    with 1:
        pass
with raises(AssertionError, "[1]"):
    assert not 1 < 2 < 3, [1]

with raises(ExceptionGroup) as outcome:
    try:
        raise ExceptionGroup("all", [KeyError(1), ValueError(2), OSError(3)])
    except* KeyError as group:
        log.append(repr(group))
    except* ValueError:
        raise TypeError(4) from None
took("ExceptionGroup('all', [KeyError(1)])")
assert repr(outcome.exception) == "ExceptionGroup('', [TypeError(4), ExceptionGroup('all', [OSError(3)])])"

try:
    raise KeyError(1)
except* LookupError as group:
    log.append(repr(group.exceptions))
else:
    log.append("else")
finally:
    log.append("finally")
took("(KeyError(1),)", "finally")
