"""The templates of the language and its core types. library.py and reflection.py have more.

`...` is a block, `{own}` a variable that no inner block uses, and writer.py fills the other fields.
The last bit of a cosine or a power depends on the C library, so the one is rounded and the other exact.
"""

EDGES = [0, 1, -1, 2, 3, 7, 255, 2**31, 2**53 + 1, 2**61 - 1, -(2**61), 2**62, 2**63 - 1]
FLOATS = [0.0, -0.0, 0.5, -2.25, 3.0, 1e37, 1e-40, 1e300]
VARIABLES = {"int": "abc", "num": "pq", "str": "st", "obj": "uv"}

FORMS = {
    "int": """{int} + {int}; {int} - {int}; {int} * {int}; {int} // 3; {int} % 7; {int} % 8; {int} // 4; {int} // ({int} or 1)
        {int} % (abs({int}) + 1); {int} & {int}; {int} | {int}; {int} ^ {int}; {int} >> ({int} & 63); {int} << ({int} & 7); -{int}
        {int} ** 2; min({int}, {int}); max({int}, {int}, {int}); len({str}); len(items); {int} if {test} else {int}
        table.get({str}, 4); table.get({int} % 9, 5); table["k"]; ord(({str} + "x")[0]); ({int}, {int})[{int} & 1]; shared; int({test})
        ({int}).bit_length(); len(set(s)); {str}.count("k"); table.get((a % 3, s), 6); sum(ord(x) for x in s)
        ~{int}; {int} + ({test}); ({test}) * {int}; int({int} < {int}); counts[{str}]; groups[{int} % 5, s]; len(counts); b"bytes"[{int} % 5]; sum(b"ab")
        len(range({int} % 9, {int} % 7, -2)); len(range({int} % 5, 20, 3)); noisy({int}); len(items[{int} % 4 :] + items[:-1]); counts.get({int} % 3, 1)
        sum({test} for x in items); math.floor({num} % 99); len(list(mixed({int}, u))); divmod({int}, 7)[1]; max(mixed({int}, a)) + 0
        tally({int}); sink.send({int}); guarded({int}); buffer[{int} & 3]; {str}.find({str}); len({str}.split("e")); len(Countdown({int}))
        Countdown({int})({int}); sum(Countdown({int})); round({num} % 99); pow({int}, 3, 11); int(str({int})); abs({int})
        ({int} * 6364136223846793005 + 1) & 0xFFFFFFFFFFFFFFFF; {int} * {int} % 1000003; next(iter(range({int} % 3)), 9); len({{x % 3 for x in (a, b)}})
        {int} & -{int}; {int} & ~{int}; ({int} & 0xFFFFFFFFFFFFFFFF) & -a; ({int} - 1) & 0xFFFFFFFFFFFFFFFF & 0xFFFFFFFFFFFFFFFE | a & -2; 1 << ({int} & 63); ({int} % 9 - 2) << ({int} & 63); ({int}).bit_count()
        [*{{{int}, a, 9}} - {{{int}}} | {{b}}][0]; [x for x in {{a, b, 9}} - {{c}} | {{1}}][-1]; len({{a, b}} & {{{int}}}); items.count({num}); ((a, b)[: {int} & 1] + ({int},))[0]
        {{**{{1: a}}, {int} % 3: {int}}}[1]; {{{int}: 1, a: 2}}[a]; len({{a: "k"}}.setdefault({int}, [])); len({{a: "k"}}.get({int}, []))
        {{"k": 1, "": 2, "é": 3}}.get({str}, {int}); {{"k": {int}, "key": a, "é": 5}}[{str}]; dict(k={int}, key=b)["k"]; sum(map(int, str(abs({int}))))""",
    "num": """{int}; {num} + {num}; {num} - {num}; {num} * {num}; {num} / 4; {num} / ({num} or 2); -{num}; abs({num}); ({num} % 999 // 0.25 / 4) ** 2
        min({num}, {num}); max({num}, {num}); math.sqrt(abs({num})); float({int}); int({num}); {obj}.x; {obj}.y; items[{int} % 3]; items[-1]
        items[-({int} % 3)]; {num} if {test} else {num}; Vec({num}, {num}).both; Vec({num})[{int} & 1]; Box({num}, {num}).pick({test})
        sum(x for x in steps({int}, {num})); (lambda: {num})(); Crate.twice({num}); Crate(1, 2).twice({num}); Crate(1, 2).of({num}).y; (lambda *x, **k: gather(*x, **k))({num}, last=1); sum(relay({int}, {num})); Table(table).pick({test}); sum(x * p for x in (a, 1));
         [{num}, {num}][{int} & 1]; max(items, key=lambda x: -x); sum([x + 1 for x in items[:3]])
        depth({int}, {num}); gather({num}); gather({num}, {num}, last={num}); sum(mixed({int}, {num})); min(mixed({int}, {num})); abs(Vec({num}))
        (Vec({num}).pick,)[0]({test}); (Vec(p).pick if {test} else Box(q, p).pick)(a); round(math.cos({num} % 9), 6); {num} - ({test})
        {num} // ({num} or 2); {num} % ({num} or 3); {num} / {int}; grid[{int} & 1][{int} & 1]; kept.x; kept.pick({test}); scaled({num}); finish(both({num}, {num}))
        sorted(items, key=abs)[{int} % 3]; getattr({obj}, "x", 0); gather(*items[:2]); {{"k": Vec({num}), "é": u, "": Pair(p, q)}}.get({str}, v).x; float(str({num})); gather({num}, **{{"last": {num}}}); items[{int} % 4]; {num} * 1e38; checked({int})""",
    "str": """s; ({str} + {str})[:9]; ({str} + "abc")[{int} % 3]; ({str} + "z")[-1]; {str} if {test} else {str}
        {str}[1:]; {str}[{int} % 3 : {int} % 5]; f"{{a % 99}}{{s}}"[:9]; type({obj}).__name__; {obj}.__class__.__name__; chr(65 + {int} % 9)
        str({int})[:9]; f"{{a}}:{{p:.2f}}{{t!r}}"[:12]; ("%s%d" % ({str}, {int}))[:9]; {str}.upper(); {str}.strip("k"); "".join(x for x in {str} if x != "e")
        {str}.replace("k", "é"); {str}[::-1]; f"{{a}}"[:9]; ({str} * ({int} % 3))[:9]""",
    "obj": """u; Vec({num}, {num}); Vec(y={num}, x={num}); Box({num}, {num}); Pair({num}, {num}); Vec({num}) + {obj}; Vec({num}) * {num}
        {obj} if {test} else {obj}; Crate({num}, {num}); Crate.of({num}) + {obj}; Frozen({num}); Vec(*({num},), **{{"y": {num}}}); Bare(); -Vec({num}); ({num} or 1) * Vec({num})""",
    "test": """a < b; {int} < {int}; {int} == {int}; {int} >= 3; {num} <= {num}; {num} != {num}; {num} > 0; {str} == {str}; {str} in table
        {int} not in table; {obj} is {obj}; items[0] is None; not {num}; not {str}; {test} and {test}; {test} or {test}; isinstance({obj}, Vec)
        isinstance({num}, float); 0 < {int} < 9; not {obj}; bool({num}) == bool({str}); isinstance({obj}, (Box, tuple)); not items
        {int} % 9 in seen; (a % 3, s) in seen; {str} in ("k", "é"); {int} in items; {str} in {str}; {str} < {str}; (a, s) <= (b, t); {str} in counts
        {str}.isalpha(); {str}.startswith({str}); Side({int} % 2 + 1) == Side.LEFT; type({num}) is int; {obj} != {obj}
        any(x > {num} for x in items); all(x != {num} for x in items); Countdown({int}) < Countdown({int}); Countdown({int}) == Countdown({int})
        {int} % 4 in Countdown({int}); not Countdown({int}); ({test}) is True; table.get({str}) is None; hasattr({obj}, "pick"); {int} < {num}""",
}

STATEMENTS = """{int_} = {int} % 1000; {int_} = {int} % 2**64 - 5; {int_} += 1; {num_} = {num} % 10**30; {num_} += 0.5; {num_} = {int} % 99
    {str_} = {str}; {obj_} = {obj}; a, b = b, a; p, q = q, p; u, v = v, u; {num_}, {int_} = ({num} % 50, {int} % 50); p, q = Pair(q, p)
    items[{int} % 3] = {num} % 99; items[0] += 1; table[{str}] = {int} % 99; table[{int} % 9] = a % 99; table["k"] += 1; log.append({num})
    log.append({obj}); shared += 1; table[a % 3, s] = b % 99; shared = {int} % 50; Box.scale = {int} % 3; v = Vec(p) if {test} else Box(q, p)\\nv.x += 1
    counts[{str}] += 1; groups[{int} % 5, t] += 2; seen.add({int} % 9); seen.add((b % 3, s)); line.append({num}); add = log.append\\nadd({int})
    log.append({{x: p for x in (a % 9, s)}}); items.append({num})\\nq = items.pop(); line.appendleft(a)\\nq = line.pop()
    buffer[{int} & 3] = {int} & 255; grid[{int} & 1][{int} & 1] = {num} % 99; kept.x += 1; kept.y = {num} % 99; kept.z = a\\ndel kept.z
    items[0], items[-1] = items[-1], items[0]; p, *rest = items\\nlog.append(rest); {str_} += {str}[:1]\\ns, t = s[:9], t[:9]; table.pop({int} % 9, 0)
    table.setdefault({int} % 9, 1); seen.discard({int} % 9); heapq.heappush(heap, {int} % 99)\\nc = heapq.heappop(heap); {int_} ^= {int} & 255
    scaled = abs if {test} else Crate.twice; kept.__class__ = Crate if {test} else Box; log.append([x * p for x in items if x != q])
    w = {{"k": {obj}, "key": {{"k": [a]}} if {test} else {num}}}; log.append(type(w) is dict and w.get({str})); items.insert(0, {num})\\ndel items[{int} % 3]
    w = {{"k": a, "key": s}} if {test} else {{"key": t, "k": p}}\\nw[{str}] = {int}; log.append(({obj}, [a], [b], [c], [p], [q], [s], [t], [u], [v], [a, b], {num}) * 2)
    log.append(({{"a": [a], "b": [b], "c": [c], "p": [p], "q": [q], "s": [s], "t": [t]}}, ([a], [b], [c], [p], [q], [s], [t], [u], [v]), [s], [t], [u], [v], ([a], [b], [c], [p], [q]), {int}))
    assert {test} or {test} or {test}; log.append(sorted(locals().keys() & set("abc")))"""

BLOCKS = [
    "if {test}:\n...",
    "if {test}:\n...\nelse:\n...",
    "for c in range({int} % 6):\n...",
    "for c in range(-2, {int} % 4):\n...\n if {test}: break",
    "for q in items:\n if {test}: continue\n...",
    "for c, q in enumerate(items):\n...",
    "for p, q in zip(items, (1, 2.5, a)):\n...",
    "for p, q, t in zip(reversed(items[:3]), range(a % 4), s):\n...",
    "for c, (t, q) in enumerate({{s: p, t: q}}.items()):\n...",
    "for c, (p, q) in enumerate(zip(items[:3], b'ab')):\n...",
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
    "for t, c in Counter({str}).items():\n...",
    "for q in Pair({num}, {num}):\n...",
    "match {obj}:\n case Box(q, x=p): pass\n case Vec(x=float(p)) | Frozen(p): log.append(4)\n case Pair() | Bare(): log.append(5)",
    "match {num}:\n case int(q): log.append(6)\n case float(): log.append(7)",
    "match [{int} % 3, {str}]:\n case [0, t]: pass\n case [c, 'k' | 'key'] if {test}: log.append(9)\n case [*_, str()]: log.append(10)",
    "{own} = iter(range({int} % 5))\nwhile next({own}, -1) >= 0:\n...\n if {test}: break\nelse:\n log.append(11)",
    "for c in iter(range({int} % 9, 2, -2)):\n...",
    "if (c := {int} % 9) > 3:\n...",
    "for c in Countdown({int}):\n...",
    "for c in range(3):\n try:\n  if checked({int}) & 1: continue\n except ValueError as error:\n  log.append(error.__traceback__.tb_lineno)\n...",
    "try:\n...\nexcept (LookupError, ValueError, AssertionError) as error:\n log.append(type(error).__name__)",
]
