"""Runs a program until it is hot, and describes what it did."""

import contextvars
from concurrent.futures import ThreadPoolExecutor

from .prelude import FRESH, LASTING

OTHER_THREAD = ThreadPoolExecutor(1)
LASTING_NAMES = {}
exec(LASTING, LASTING_NAMES)
FRESH_CODE = compile(FRESH, "<prelude>", "exec")
EXPECTED = ArithmeticError, AssertionError, AttributeError, LookupError, NameError, RuntimeError, StopIteration, TypeError, ValueError


def run(text):
    names = dict(LASTING_NAMES)
    exec(FRESH_CODE, names)
    exec(text, names)
    items, table, results = [1, 2.5, 3], {"k": 0}, []

    def take(turns):
        for turn in turns:
            # The operands change type part of the way through.
            thing = names["Box" if 30 <= turn < 45 or turn > 54 else "Vec" if turn < 30 else "Pair"](turn, 1.5)
            try:
                result = names["main"](turn * 7 - 40, turn / 4 if turn % 20 < 15 else turn, "key"[: turn % 4], thing, items, table)
            except EXPECTED as error:
                result = error, lines_of(error.__traceback__.tb_next)
            results.append(repr((result, items, names["shared"], names["log"], names["settle"]())))
            names["log"].clear()

    # Machine code has short ways for what its thread owns, so another thread takes some of the last turns.
    context = contextvars.Context()
    context.run(take, range(60))
    OTHER_THREAD.submit(context.run, take, range(60, 68)).result()
    context.run(take, range(68, 76))
    lasting = [names[name] for name in ("counts", "groups", "line", "buffer", "heap", "grid", "kept")]
    return "\n".join([*results, repr((table, len(names["seen"]), lasting))])


def lines_of(traceback):
    return [traceback.tb_lineno, *lines_of(traceback.tb_next)] if traceback else []
