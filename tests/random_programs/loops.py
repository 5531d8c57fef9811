"""The templates of generator expressions and short loops, which the compiler inlines if they change nothing.

A `loop` binds some of the usual variables, so any expression can be its body.
"""

FORMS = {
    "loop": """for c in (a, b); for q in items; for c in range({int} % 5); for c in range(9, {int} % 9, -2); for t in {str}; for c in b"ab"
        for c, q in enumerate(items); for c, t in enumerate(s, {int}); for c, t in enumerate(s, start=1); for p, q in zip(items, (1, 2.5, a))
        for p, c, t in zip(items, range(4), s); for c, (p, q) in enumerate(zip(items, items)); for q in reversed(items); for c in reversed(range(a % 4))
        for t in reversed(s); for w in table; for c in table.values(); for w, c in table.items(); for c, w in enumerate(table); for q in Pair(p, q)
        for c, q in zip(table.values(), items); for c in {{a, 9, 17}}; for c in {{a, b, 1}} & {{1, a}}; for c in frozenset(range(a % 30)); for u in (u, v)
        for w in grid for q in w; for q in (items if {test} else (p, q)); for q in [p, a]; for c in counts.values(); for c in Countdown(a)
        for q in items[: a % 3]; for c in range(3) for q in items[c:]""",
    "source": "for q in items; {loop}; {loop}; {loop}; {loop} if {test}; {loop} for x in range({int} % 3)",
    "int": """sum({int} {source}); sum({test} {source}); sum(1 {source}); max(({int} {source}), default=0); min({int} {source})
        next(({int} {source}), a); len(tuple({obj} {source})); len([{num} {source}]); max(range(3), key=lambda c: {num})""",
    "num": """sum({num} {source}); sum({num} * 0.1 {source}); max({num} {source}); min(({num} {source}), default=p); next({num} {source})
        min(({num}, {int}) {source})[0]; sorted({num} {source})[0]; min(items, key=lambda q: ({int} % 3, q)); max(items[: a % 3], key=abs, default=q)""",
    "str": """"".join({str} {source})[:9]; max({str} {source}); max(s, key=lambda t: {int}, default="")""",
    "obj": "next(({obj} {source}), u); max((u, v), key=lambda u: u.x); list({obj} {source})[-1]",
    "test": "any({test} {source}); all({test} {source}); any({num} {source}); all({str} {source}); tuple({int} {source}) < (a, b)",
}

STATEMENTS = """{num_} = {num}; {int_} = {int} % 1000; {num_} += {num} % 9; {obj_} = {obj}; w = [{num} {source}]; w = tuple(({int}, u) {source})
    v = Vec(p)\\nv.x += 1; w = [a]\\nw.append({int}); if {test}: return {num}"""

BLOCKS = [
    "for c in range({int} % 4):\n...",
    "for c, q in enumerate(items):\n...\n if {test}: break",
    "for p, q in zip(items, (a, 0.5)):\n if {test}: continue\n...",
    "for w, c in table.items():\n...",
    "for t in {str}:\n...",
    "for q in items:\n...\nelse:\n...",
    "{own} = {int} % 20\nwhile {own} > 0:\n {own} //= 2\n...",
    "{own} = [1, 2]\nfor c in {own}:\n if len({own}) < 5: {own}.append({int} % 9)\n...",
    "if {test}:\n...",
]
