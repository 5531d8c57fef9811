"""Hot code that now and then meets an odd operand gives the right result for both kinds."""

import math
import zlib
from fractions import Fraction


class Text(str):
    def startswith(self, prefix):
        return "overridden"

    def __eq__(self, other):
        return "compared"

    __hash__ = str.__hash__


class Box:
    def __init__(self, content):
        self.content = content


ITEMS, TABLE = [10, 20, 30], {1: 2, "a": 3, (1, 2): 4}
CASES = [
    ("ITEMS[v]", 1, [7, -1, True, "a", slice(1)]),
    ("TABLE[v]", "a", ["b", 1.0, [], Text("a")]),
    ("TABLE.get(v, i)", (1, 2), [(1.0, 2), ([], 2), None]),
    ("v in TABLE", "a", [[], 1.0, None]),
    ("i // v, i % v", 3, [0, -3, 0.0, 2**70]),
    ("i / v", 3.0, [0.0, 0, Fraction(1, 3)]),
    ("i << v", 3, [70, -1]),
    ("math.sqrt(v), int(v), round(v)", 2.5, [-1.0, math.inf, math.nan, 1e30]),
    ("v[0], v.startswith('a'), v.upper(), ord(v)", "a", ["", "é", "ab", Text("a"), None, b"a"]),
    ("v == 'a', 'b' < v", "c", [None, Text("z"), 1]),
    ("v < (1, i)", (1, 5), [(1, "a"), [1], None]),
    ("max(0, v), min(v, 1), max(v, i), min(1.0, v)", 0.5, [0, 0.0, -0.0, 1, 1.0, -3, math.nan, 2**53 + 1, None]),
    ("max(v, float(2**53)), abs(v)", -3, [2**53 + 1, -2.5, -0.0, -(2**70), True]),
    ("swap(v)", (1, 2), [(1, 2, 3), [1, 2], "ab", None]),
    ("store(Box([i]), v)", 0, [1, -1, "a"]),
    ("keep(Box(i), v)", "a", [1.5, None, Text("a"), frozenset()]),
]


def swap(pair):
    a, b = pair
    return b, a


def store(box, index):
    box.content[index] += 1
    return box.content


kept = {}


def keep(box, key):
    kept[key] = box
    box.content += 1
    return kept[key].content, kept[key] is box


LOOP = """
def run(operands):
    results = []
    for i, v in enumerate(operands):
        box = Box((i, v))
        try:
            results.append(({},))
        except Exception as error:
            results.append((type(error).__name__, box.content[0]))
    return results
"""

for expression, usual, odd in CASES:
    namespace = dict(globals())
    exec(LOOP.format(expression), namespace)
    run = namespace["run"]
    run([usual] * 20_000)
    for _ in range(12):
        results = run([usual, usual, *odd] * 300)
    print(expression, results[: len(odd) + 2], zlib.crc32(repr(results).encode()))
