"""Writes the program that a seed stands for."""

import random

from . import grammar, library, loops, reflection
from .grammar import EDGES, FLOATS, VARIABLES


def split(templates):
    return [form.strip().replace("\\n", "\n") for form in templates.replace("\n", ";").split(";") if form.strip()]


class Grammar:
    """The templates of some modules. The first form of each kind ends the nesting."""

    def __init__(self, *modules):
        self.forms, self.statements, self.blocks = {}, [], []
        for module in modules:
            for kind, templates in module.FORMS.items():
                self.forms.setdefault(kind, []).extend(split(templates))
            self.statements += split(module.STATEMENTS)
            self.blocks += module.BLOCKS
        self.small_blocks = self.blocks[:2]


GLOBALS = "shared, scaled, huge, pile, slots, marks, chunk, cursor"
CORE = Grammar(grammar)
# The few templates of loops and reflection count several times.
LOOPS = Grammar(grammar, *[loops] * 4)
LOOPS.statements += split(loops.STATEMENTS) * 12
LOOPS.small_blocks = loops.BLOCKS
GRAMMARS = [CORE, Grammar(grammar, library), Grammar(grammar, library, *[reflection] * 4), LOOPS]
PROBED = [form for templates in library.FORMS.values() for form in split(templates)]


def write(seed):
    rng = random.Random(seed)
    while True:
        text = "\n".join(Program(rng, GRAMMARS[seed % len(GRAMMARS)]).lines)
        if ":=" not in text or compiles(text):  # a comprehension's iterable may not have one
            return text


def compiles(text):
    try:
        return bool(compile(text, "", "exec"))
    except SyntaxError:
        return False


class Program:
    def __init__(self, rng, grammar):
        self.rng, self.grammar = rng, grammar
        self.calls = {}  # by the kind of their result
        self.lines = []
        self.probes = "any" in grammar.forms
        if self.probes:
            probe = library.PROBE.format(form=self.rng.choice(PROBED), bit=self.rng.choice("123"))
            self.lines.append(self.expand(probe, depth=3))
        # Compiling a program costs more than running it, so most are short.
        size = self.rng.choices([1, 2, 3, 6], weights=[6, 8, 4, 1])[0]
        for name in ["h0", "h1"][: size - 1]:
            self.function(name, self.rng.randint(0, size // 2), small=True)
            self.calls.setdefault("num", []).append(name + "({int}, {num}, s, {obj}, items, table)")
        self.function("main", size, small=False)

    def function(self, name, statements, small):
        self.small = small
        self.lines += [f"def {name}(a, p, s, u, items, table, b=2):", f" global {GLOBALS}", " c, q, t, v, w = a, p, s, u, None"]
        self.block(1, statements)
        if self.probes and not small:
            self.lines.append(self.expand(" log.append((probe(a, p, s, u, items, table), {any}))"))
        self.lines.append(f" return {self.expand('{num}') if small else '(a, b, c, p, q, s, t, u, v, w)'}")

    def expand(self, template, depth=0):
        return template.format_map(Expander(self, depth))

    def expression(self, kind, depth):
        rng = self.rng
        if kind in VARIABLES and (depth > 2 or rng.random() < 0.35):
            if kind == "obj" or rng.random() < 0.7:
                return rng.choice(VARIABLES[kind])
            pool = {"int": EDGES[: rng.choice([7, 7, 99])], "num": FLOATS[: rng.choice([5, 5, 99])], "str": ["", "k", "key", "é"]}
            return f"({rng.choice(pool[kind])!r})"
        forms = self.grammar.forms[kind] + self.calls.get(kind, []) * (12 if self.grammar is LOOPS else 2)
        text = self.expand(rng.choice(forms if depth < 4 else forms[:1]), depth + 1)
        return text if kind in ("loop", "source") else f"({text})"

    def block(self, indent, count):
        for _ in range(count):
            compound = indent < 4 and self.rng.random() < (0.7 if self.grammar is LOOPS and indent == 1 else 0.35)
            blocks = self.grammar.small_blocks if self.small else self.grammar.blocks
            template = self.rng.choice(blocks if compound else self.grammar.statements)
            for line in template.split("\n"):
                if line == "...":
                    self.block(indent + 1, self.rng.choice((1, 1, 2)))
                else:
                    self.lines.append(" " * indent + self.expand(line.replace("{own}", f"own{indent}")))


class Expander:
    """Fills a template's fields: `int` is an expression of that kind, and `int_` a variable."""

    def __init__(self, program, depth):
        self.program, self.depth = program, depth

    def __getitem__(self, kind):
        if kind.endswith("_"):
            return self.program.rng.choice(VARIABLES[kind[:-1]])
        return self.program.expression(kind, self.depth)
