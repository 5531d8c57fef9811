"""Makes seeded random programs, runs each until it is hot, and prints a digest of what it did.

    random_programs.py [FIRST LAST]   the programs with those seeds
    random_programs.py SEED           one program's text and results
"""

import random
import sys
import zlib

PRELUDE = """
import math
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass
from enum import Enum
Pair = namedtuple("Pair", "x y")
class Vec:
    __slots__ = ("x", "y")
    def __init__(self, x, y=1): self.x = x; self.y = y
    def __add__(self, other): return Vec(self.x + other.x, self.y - other.y)
    def __mul__(self, other):
        if isinstance(other, (Vec, Pair)): return NotImplemented
        return Vec(self.y, other) if isinstance(other, int) else Vec(other, self.x)
    def __rmul__(self, other): return Vec(self.x, other) if other else NotImplemented
    def __neg__(self): return Vec(self.y, self.x)
    def __abs__(self): return self.x
    def __getitem__(self, i): return self.y if i else self.x
    def __repr__(self): return f"Vec({self.x}, {self.y})"
    @property
    def both(self): return self.x + self.y
    def pick(self, flag): return self.x if flag else self.y
class Box:
    scale = 2
    __match_args__ = ("y", "x")
    def __init__(self, x, y): self.y = y; self.x = x
    def __repr__(self): return f"Box({self.x}, {self.y})"
    def pick(self, flag): return self.scale * self.x if flag else None or self.y
class Crate(Box):
    def __init__(self, x, y): super().__init__(y, x); log.append(0)
    def __add__(self, other): log.append(1); return other
    def __enter__(self): return self.x
    def __exit__(self, kind, error, traceback): log.append(kind is None)
    @classmethod
    def of(cls, x): return cls(x, 1)
    @staticmethod
    def twice(x): return x * 2
def steps(n, k):
    for i in range(n % 5):
        try: yield i * k
        finally: log.append(i)
def relay(n, k):
    yield (yield from chain(n, k))
def chain(n, k):
    yield from steps(n, k)
    return k
class Table(dict):
    def pick(self, flag): return len(self) if flag else 0.5
@dataclass(frozen=True)
class Frozen:
    x: object
    y: object = 2
class Bare:
    x = y = 1
    def __repr__(self): return "Bare()"
Side = Enum("Side", "LEFT RIGHT")
def depth(n, k):
    return k if n % 8 < 1 else depth(n % 8 - 1, k) + depth(n % 8 // 2, 1)
def noisy(n):
    log.append(n)
    return n if n % 4 < 1 else noisy(n % 4 - 1)
def gather(first, *rest, last=3): return (rest or (first,))[-1] + last
def mixed(n, k):
    yield from range(n % 40)
    yield k
    yield n > 2
    log.append(2)
log, shared = [], 0
counts, groups, seen, line = Counter(), defaultdict(int), set(), deque(maxlen=3)
"""

EDGES = [0, 1, -1, 2, 3, 7, 255, 2**31, 2**53 + 1, 2**61 - 1, -(2**61), 2**62, 2**63 - 1]
FLOATS = [0.0, -0.0, 0.5, -2.25, 3.0, 1e37, 1e-40, 1e300]
VARIABLES = {"int": "abc", "num": "pq", "str": "st", "obj": "uv"}


class Program:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.helpers = 0
        self.lines = []
        for _ in range(2):
            self.function(f"h{self.helpers}", self.rng.randint(0, 2), small=True)
            self.helpers += 1
        self.function("main", self.rng.randint(3, 8), small=False)

    def function(self, name, statements, small):
        self.small = small
        self.lines += [f"def {name}(a, p, s, u, items, table, b=2):", " global shared", " c, q, t, v = a, p, s, u"]
        self.block(1, statements)
        self.lines.append(f" return {self.expand('{num}') if small else '(a, b, c, p, q, s, t, u, v)'}")

    def expand(self, template, depth=0):
        return template.format_map(Expander(self, depth))

    def expression(self, kind, depth):
        rng = self.rng
        if kind in VARIABLES and (depth > 2 or rng.random() < 0.35):
            if kind == "obj" or rng.random() < 0.7:
                return rng.choice(VARIABLES[kind])
            pool = {"int": EDGES[: rng.choice([7, 7, 99])], "num": FLOATS[: rng.choice([5, 5, 99])], "str": ["", "k", "key", "é"]}
            return f"({rng.choice(pool[kind])!r})"
        forms = FORMS[kind] + ([f"h{rng.randrange(self.helpers)}({{int}}, {{num}}, s, {{obj}}, items, table)"] * 2 if kind == "num" and self.helpers else [])
        return "(" + self.expand(rng.choice(forms if depth < 4 else forms[:1]), depth + 1) + ")"

    def block(self, indent, count):
        for _ in range(count):
            compound = indent < 4 and self.rng.random() < 0.35
            template = self.rng.choice((BLOCKS[:2] if self.small else BLOCKS) if compound else STATEMENTS)
            for line in template.split("\n"):
                if line == "...":
                    self.block(indent + 1, self.rng.randint(1, 3))
                else:
                    self.lines.append(" " * indent + self.expand(line))


class Expander:
    """Fills a template's fields: `int` is an expression of that kind, and `int_` a variable."""

    def __init__(self, program, depth):
        self.program, self.depth = program, depth

    def __getitem__(self, kind):
        if kind.endswith("_"):
            return self.program.rng.choice(VARIABLES[kind[:-1]])
        return self.program.expression(kind, self.depth)


FORMS = {
    "int": """{int} + {int}; {int} - {int}; {int} * {int}; {int} // 3; {int} % 7; {int} % 8; {int} // 4; {int} // ({int} or 1)
        {int} % (abs({int}) + 1); {int} & {int}; {int} | {int}; {int} ^ {int}; {int} >> ({int} & 63); {int} << ({int} & 7); -{int}
        {int} ** 2; min({int}, {int}); max({int}, {int}, {int}); len({str}); len(items); {int} if {test} else {int}
        table.get({str}, 4); table.get({int} % 9, 5); table["k"]; ord(({str} + "x")[0]); ({int}, {int})[{int} & 1]; shared; int({test})
        ({int}).bit_length(); len(set(s)); {str}.count("k"); table.get((a % 3, s), 6); sum(ord(x) for x in s)
        ~{int}; {int} + ({test}); ({test}) * {int}; int({int} < {int}); counts[{str}]; groups[{int} % 5, s]; len(counts); b"bytes"[{int} % 5]; sum(b"ab")
        len(range({int} % 9, {int} % 7, -2)); len(range({int} % 5, 20, 3)); noisy({int}); len(items[{int} % 4 :] + items[:-1]); counts.get({int} % 3, 1)
        sum({test} for x in items); math.floor({num} % 99); len(list(mixed({int}, u))); divmod({int}, 7)[1]; max(mixed({int}, a)) + 0""",
    "num": """{int}; {num} + {num}; {num} - {num}; {num} * {num}; {num} / 4; {num} / ({num} or 2); -{num}; abs({num}); {num} ** 2
        min({num}, {num}); max({num}, {num}); math.sqrt(abs({num})); float({int}); int({num}); {obj}.x; {obj}.y; items[{int} % 3]; items[-1]
        items[-({int} % 3)]; {num} if {test} else {num}; Vec({num}, {num}).both; Vec({num})[{int} & 1]; Box({num}, {num}).pick({test})
        sum(x for x in steps({int}, {num})); (lambda: {num})(); Crate.twice({num}); Crate(1, 2).twice({num}); Crate(1, 2).of({num}).y; (lambda *x, **k: gather(*x, **k))({num}, last=1); sum(relay({int}, {num})); Table(table).pick({test}); sum(x * p for x in (a, 1));
         [{num}, {num}][{int} & 1]; max(items, key=lambda x: -x); sum([x + 1 for x in items[:3]])
        depth({int}, {num}); gather({num}); gather({num}, {num}, last={num}); sum(mixed({int}, {num})); min(mixed({int}, {num})); abs(Vec({num}))
        (Vec({num}).pick,)[0]({test}); (Vec(p).pick if {test} else Box(q, p).pick)(a); math.cos({num} % 9); {num} - ({test})""",
    "str": """s; ({str} + {str})[:9]; ({str} + "abc")[{int} % 3]; ({str} + "z")[-1]; {str} if {test} else {str}
        {str}[1:]; {str}[{int} % 3 : {int} % 5]; f"{{a % 99}}{{s}}"[:9]; type({obj}).__name__; {obj}.__class__.__name__; chr(65 + {int} % 9)""",
    "obj": """u; Vec({num}, {num}); Vec(y={num}, x={num}); Box({num}, {num}); Pair({num}, {num}); Vec({num}) + {obj}; Vec({num}) * {num}
        {obj} if {test} else {obj}; Crate({num}, {num}); Crate.of({num}) + {obj}; Frozen({num}); Bare(); -Vec({num}); ({num} or 1) * Vec({num})""",
    "test": """a < b; {int} < {int}; {int} == {int}; {int} >= 3; {num} <= {num}; {num} != {num}; {num} > 0; {str} == {str}; {str} in table
        {int} not in table; {obj} is {obj}; items[0] is None; not {num}; not {str}; {test} and {test}; {test} or {test}; isinstance({obj}, Vec)
        isinstance({num}, float); 0 < {int} < 9; not {obj}; bool({num}) == bool({str}); isinstance({obj}, (Box, tuple)); not items
        {int} % 9 in seen; (a % 3, s) in seen; {str} in ("k", "é"); {int} in items; {str} in {str}; {str} < {str}; (a, s) <= (b, t); {str} in counts
        {str}.isalpha(); {str}.startswith({str}); Side({int} % 2 + 1) == Side.LEFT; type({num}) is int; {obj} != {obj}""",
}
FORMS = {kind: [form.strip() for form in text.replace("\n", ";").split(";") if form.strip()] for kind, text in FORMS.items()}

STATEMENTS = """{int_} = {int} % 1000; {int_} = {int} % 2**64 - 5; {int_} += 1; {num_} = {num} % 10**30; {num_} += 0.5; {num_} = {int} % 99
    {str_} = {str}; {obj_} = {obj}; a, b = b, a; p, q = q, p; u, v = v, u; {num_}, {int_} = ({num} % 50, {int} % 50); p, q = Pair(q, p)
    items[{int} % 3] = {num} % 99; items[0] += 1; table[{str}] = {int} % 99; table[{int} % 9] = a % 99; table["k"] += 1; log.append({num})
    log.append({obj}); shared += 1; table[a % 3, s] = b % 99; shared = {int} % 50; Box.scale = {int} % 3; v = Vec(p) if {test} else Box(q, p)\\nv.x += 1
    counts[{str}] += 1; groups[{int} % 5, t] += 2; seen.add({int} % 9); seen.add((b % 3, s)); line.append({num}); add = log.append\\nadd({int})
    log.append({{x: p for x in (a % 9, s)}}); items.append({num})\\nq = items.pop(); line.appendleft(a)\\nq = line.pop()"""
STATEMENTS = [form.strip().replace("\\n", "\n") for form in STATEMENTS.replace("\n", ";").split(";")]

BLOCKS = [
    "if {test}:\n...",
    "if {test}:\n...\nelse:\n...",
    "for c in range({int} % 6):\n...",
    "for c in range(-2, {int} % 4):\n...\n if {test}: break",
    "for q in items:\n if {test}: continue\n...",
    "for c, q in enumerate(items):\n...",
    "for p, q in zip(items, (1, 2.5, a)):\n...",
    "for pair in enumerate((p, q), a):\n log.append(pair)",
    "for key, c in dict(table).items():\n log.append(key)",
    "with Crate({num}, 1) as q:\n...",
    "for c, t in enumerate({str}):\n...",
    "for q in relay({int}, 3):\n...",
    "for c, t in ((1, s), (a, 'k')):\n...",
    "for q in steps({int}, 2):\n...\n if {test}: break",
    "try:\n...\n q = 1 / ({int} % 3)\nexcept ArithmeticError:\n...",
    "try:\n q = table[{int} % 12]\nexcept KeyError:\n...\nfinally:\n log.append(3)",
    "for c in range({int} % 7, 0, -2):\n...",
    "for c in range(1, 6, {int} % 2 + 1):\n...",
    "for q in reversed(items[:3]):\n...",
    "for p, c in map(divmod, (a, 5), (2, b % 3)):\n...",
    "for c in b'ab':\n...",
    "for t in {str}:\n...",
    "match {obj}:\n case Box(q, x=p): pass\n case Vec(x=float(p)) | Frozen(p): log.append(4)\n case Pair() | Bare(): log.append(5)",
    "match {num}:\n case int(q): log.append(6)\n case float(): log.append(7)",
]


PRELUDE_CODE = compile(PRELUDE, "<prelude>", "exec")


def run(text):
    names = {}
    exec(PRELUDE_CODE, names)
    exec(text, names)
    items, table, results = [1, 2.5, 3], {"k": 0}, []
    for turn in range(60):
        # The operands change type part of the way through.
        thing = names["Vec" if turn < 30 else "Box" if turn < 45 else "Pair"](turn, 1.5)
        try:
            results.append(repr(names["main"](turn * 7 - 40, turn / 4 if turn % 20 < 15 else turn, "key"[: turn % 4], thing, items, table)))
        except (ArithmeticError, AttributeError, TypeError, ValueError) as error:
            results.append(type(error).__name__)
        results.append(repr((items, table, names["shared"], names["log"], names["counts"], names["line"])))
        names["log"].clear()
    return "\n".join(results)


if len(sys.argv) == 2:
    source = "\n".join(Program(int(sys.argv[1])).lines)
    print(source, run(source), sep="\n")
else:
    for seed in range(*map(int, sys.argv[1:] or (0, 60))):
        print(seed, zlib.crc32(run("\n".join(Program(seed).lines)).encode()))
