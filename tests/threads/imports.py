"""Threads that import a module at once all get the one finished module."""
import sys

from support import in_parallel

with open("slow.py", "w") as file:
    file.write("import sys, time\nsys.runs.append(1)\ntime.sleep(0.02)\nready = True\n")
sys.path.insert(0, ".")
sys.runs = []


def import_slow():
    import slow

    return slow.ready


def import_library():
    import decimal, fractions, json, statistics  # noqa: E401

    return json.dumps(statistics.mean([fractions.Fraction(1), 2]) == decimal.Decimal("1.5"))


assert in_parallel(*[import_slow] * 6) == [True] * 6
assert sys.runs == [1]
assert in_parallel(*[import_library] * 4) == ["true"] * 4
