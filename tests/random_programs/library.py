"""Templates for the built-ins and library types that machine code has short ways for.

Many of them change some state, so that one which is repeated, skipped or moved shows in the results.
Sets are only seen sorted, and text is kept short.
"""

FORMS = {
    "int": """rng.getrandbits({int} % 70); rng.randrange(9); rng.randint(1, 6); text.write({str}); stream.write({bytes}); len(stream.read({int} % 3))
        next(ticks); next(wheel); len({seq}); len({set}); len({dict}); len({set} & {set}); len({bytes}); sum({seq}); min({seq}, default=3)
        max(pile[{int} % 3 :], default=0); sum(pile[: {int} % 4]); ({seq} or (1,))[-1]; ({seq} or [2])[0]; column[{int} & 3]; ({bytes} + b"a")[0]
        bisect.bisect({seq}, {int} % 9); bisect.bisect_left(ranks, {int} % 9, 1); math.gcd({int}, {int}); math.isqrt(abs({int})); math.ceil({num} % 9)
        hash({int}); hash(({int}, {int})); {when}.day; {when}.hour; {when}.weekday(); ({when} - START).days; ({when} - START).seconds; {when}.toordinal()
        {dict}.get({int} % 4, 7); {dict}.pop({int} % 4, 8); {dict}.setdefault({int} % 4, 9); (pile or [3]).pop(); (line or deque([3])).popleft() // 1 > 0
        (pile + [a]).index(a); current.get(); int.from_bytes({bytes}); PAIR.unpack_from({bytes} + b"1234")[1]; {big} % 997; ({big} >> 70) & 255
        {big}.bit_length(); {big} & 0xFFFF; heapq.heapreplace(heap, {int} % 99); cached({int} % 5); operator.index({int}); advance(cursor); {bytes}.find(b"e")""",
    "num": """rng.random(); rng.uniform(p, 2); rng.choice(items); {complex}.real; {complex}.imag; round(abs({complex}), 6); float({decimal})
        ({when} - START).total_seconds(); math.fabs({num}); round(math.log(abs({num}) + 1), 6); round(math.hypot({num} % 9, 2), 6); math.fmod({num}, 3)""",
    "str": """{bytes}.decode("latin-1"); {str}.zfill({int} % 6); {str}.center({int} % 6, "*"); {str}.ljust(3); "-".join([{str}, {str}])[:9]
        WORD.sub("<>", {str})[:9]; (WORD.search({str} + "k") or [s])[0]; WORD.match("k" + {str}).group(1); {str}.partition("e")[2]; next(letters)
        element.get({str}, "none"); element.tag; {str}.lower(); {str}.removeprefix("k"); text.getvalue()[-3:]; format({int} % 999, "03x"); str({decimal})[:9]""",
    "test": """{int} % 9 in {set}; {int} % 9 in {seq}; {int} % 4 in {dict}; {seq} == {seq}; {bytes} == {bytes}; {bytes} != b"k"; {when} < {when}; {when} == {when}
        {decimal} <= {decimal}; {big} < {big}; {big} == {big}; {complex} == {complex}; {set} <= {set}; not {seq}; not {dict}; not {set}; not {bytes}
        any({seq}); all(pile[1:]); rng.random() < 0.5; WORD.fullmatch({str}) is None; math.isclose({num}, {num}); float({num} % 9).is_integer()
        {bytes}.startswith(b"k"); w is None; isinstance({any}, (list, tuple)); isinstance({any}, Sequence); {dict} == {dict}; tuple({seq}) < tuple({seq})""",
    "seq": """pile; pile; ranks; (a % 9, b % 9); [a % 9, 4, b % 5]; list({seq}); tuple({seq}); sorted({seq}); sorted({set}); pile[{int} % 3 :]; pile[::-1]
        pile[:: {int} % 2 + 1]; (pile + list({seq}))[:6]; ((1, 2) + tuple({seq}))[:6]; [{int} % 9] * ({int} % 3); pile.copy(); [*{seq}, 1][:6]; (*{seq}, 2)[:6]
        [x + 1 for x in {seq}]; [x for x in {seq} if x & 1]; range({int} % 4); Pair(a % 9, 1); Stack({seq}); list({dict}); list({dict}.values())
        list(reversed({seq})); [x * y % 99 for x, y in zip({seq}, {seq})]; [i + x for i, x in enumerate({seq}, 1)]; list({bytes}); divmod({int} % 99, 7)
        list(map(abs, {seq})); sorted({seq}, key=lambda x: -x); list(islice(wheel, 2)); PAIR.unpack(b"abcd"); pile if {test} else ranks; holder.x[:4]""",
    "dict": """slots; slots; recent; {{a % 4: b % 9}}; {{0: a % 9, 1: 2}}; {dict}.copy(); dict({dict}); {{**{dict}, 3: 1}}; {dict} | {dict}; dict(zip({seq}, {seq}))
        {{x % 4: x for x in {seq}}}; {{k: x for k, x in {dict}.items() if x & 1}}; Table({dict}); Counter({seq})""",
    "set": """marks; marks; FIXED; set({seq}); frozenset({seq}); {{a % 9, 3}}; {set} & {set}; {set} - {set}; {set} | {set}; {set} ^ {set}
        {{x % 5 for x in {set}}}; set(); {set}.copy()""",
    "bytes": """b"key"; bytes(buffer); chunk[:4]; {str}.encode()[:6]; ({bytes} + {bytes})[:6]; {bytes}[{int} % 3 :]; {bytes}[:2]; {bytes}.upper(); {bytes}.strip()
        stream.read(2); PAIR.pack({int} % 999, 5); ({int} % 999).to_bytes(2); bytes(x & 255 for x in {seq})[:6]; {bytes}.partition(b"e")[0]""",
    "big": """huge; huge; {int}; {int} << 70; {big} + {big}; {big} - {big}; {big} * {int}; {big} * {big} % PRIME; {big} // ({big} or 3); {big} >> 9; -{big}
        {big} & {big}; {big} | {int}; {big} ^ {big}; pow({big}, 5, PRIME); ({int} % 99) ** 20; {big} & 0xFFFFFFFFFFFFFFFF; abs({big}); divmod({big}, 7)[0]""",
    "complex": """1j; complex(a % 9, p % 9); {complex} + {complex}; {complex} * {complex}; {complex} - {int} % 9; {complex} / 2j; -{complex}; {complex}.conjugate()""",
    "when": """START; START + timedelta(hours={int} % 999); {when} - timedelta({int} % 99); {when} + ({when} - START)""",
    "decimal": """CENT; Decimal({int}); {decimal} + {decimal}; {decimal} * {decimal}; {decimal} - {int}; {decimal} / 7; ({decimal} % 999).quantize(CENT)""",
    "any": """w; {int}; {num}; {str}; {obj}; {seq}; {dict}; {bytes}; {big}; {complex}; {when}; {decimal}; {test}; sorted({set}); None; ({any}, {any}); [{any}]
        {when}.date(); {str}.split("e"); {bytes}.split(); WORD.findall({str}); {any} if {test} else {any}; {any} or {any}; {{"k": {any}}}; repr({any})[:9]
        ((lambda x: x) if {test} else (lambda x, y=a: (x, y, p)))({any}); (pile.count if {test} else ranks.count)({int} % 9); ({str}.upper if {test} else s.title)()
        list(range(3) if {test} else range({int} % 4, 9, 3)); list(iter((a, p)) if {test} else iter((s, {any}))); (Vec(a, {any}) if {test} else Vec({any})).y
        list((x for x in {seq}) if {test} else (x + a for x in (1, 2))); (lambda x={any}, *y, z=b: (x, y, z))(*{seq}); (Pair({any}, 1) if {test} else (2, {any}))[0]
        pile[slice(1) if {test} else slice({int} % 3, None)]; (lambda: lambda: {any})()(); [(lambda: x)() for x in {seq}]; (Box if {test} else Crate)({num}, 1)""",
}

STATEMENTS = """w = {any}; w = {any}; log.append({any}); log.append({any}); huge = {big} % PRIME; huge += {int} % 99; pile.append({int} % 9); pile.extend({seq})\\ndel pile[6:]
    pile += [a % 9]; pile.insert({int} % 3, 5); pile[: {int} % 3] = list({seq})[:2]; pile = list({seq}); pile.sort(); pile.reverse(); bisect.insort(ranks, {int} % 9)
    w = pile\\npile = pile + [1]; {dict}[{int} % 4] = {int} % 9; slots[0] = slots.get(0, 0) + 1 & 7; slots.update({dict}); slots.clear(); slots = {dict}.copy()
    recent[a % 4] = 1\\nrecent.move_to_end(a % 4); marks.add({int} % 9); marks.discard({int} % 9); marks |= {set}; marks -= {set}; marks = set({set})
    column[{int} & 3] = {int} % 999; column[1] += 1; column.append(a % 9); chunk += {bytes}; chunk.append({int} & 255); chunk.extend({bytes}); line.extend({seq})
    stream.seek({int} % 3); text.seek(0)\\ntext.truncate(); current.set({int} % 9); element.set({str}, s); c, *w = (1, *{seq}); *w, c = [*{seq}, 2]
    w = gather(1, *{seq}); w = dict(k={any}, n=a); rng.shuffle(pile); cursor = iter({seq}[:]); holder.x += [a % 9]; holder.y += {bytes}
    nests[a & 1] += [b % 9]; nests[0].append(a % 9); shelves[a % 3] += [1]; shelves[b % 3].append(2); holder.x = holder.x + [1]; holder.x[:1] += (3,)"""

BLOCKS = [
    "for c in {seq}[:3]:\n...",
    "for c in sorted({set}):\n...",
    "for c, w in list({dict}.items()):\n...",
    "for c in {set}:\n shared += c",
    "for c in {dict}.values():\n log.append(c)",
    "for c in cursor:\n log.append(c)\n if {test}: break",
    "for c, w in zip(range(2), ticks):\n...",
    "for c in {bytes}[:2]:\n...",
    "match {any}:\n case [c, 1] if type(c) is int: pass\n case {{'k': w}} | [w, *_]: pass\n case bytes() | None: log.append(12)",
]

# A call of one is inlined, and the path that is not short makes the call after all.
PROBE = """def probe(a, p, s, u, items, table, b=2, c=3, q=0.5, t="key", v=Bare(), w=None):
 w = {form}
 if a & {bit}: return w
 return ascii(w)"""
