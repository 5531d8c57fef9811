"""Writes the program that a seed stands for."""

import random

from .grammar import BLOCKS, EDGES, FLOATS, FORMS, STATEMENTS, VARIABLES


def write(seed):
    return "\n".join(Program(seed).lines)


class Program:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.helpers = 0
        self.lines = []
        # Compiling a program costs more than running it, so most are short.
        size = self.rng.choices([1, 2, 3, 6], weights=[6, 8, 4, 1])[0]
        for _ in range(min(size - 1, 2)):
            self.function(f"h{self.helpers}", self.rng.randint(0, size // 2), small=True)
            self.helpers += 1
        self.function("main", size, small=False)

    def function(self, name, statements, small):
        self.small = small
        self.lines += [f"def {name}(a, p, s, u, items, table, b=2):", " global shared, scaled", " c, q, t, v = a, p, s, u"]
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
