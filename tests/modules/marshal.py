"""The marshal module."""

import io
import marshal
import random

from support import raises

VALUES = [
    *(None, True, ..., StopIteration, 0, -(2**31), 2**31, 2**62, -(10**40), 0.1, -0.0, float("inf"), 1e300 - 2j),
    *("", "name", "two words", "é\ud800", "x" * 300, b"\0\xff", (), (1, [2, {3: (4,)}]), {1, 2}, frozenset("a")),
    tuple(range(2000)),
]
for version in range(marshal.version + 1):
    assert repr(marshal.loads(marshal.dumps(VALUES, version))) == repr(VALUES)
print(marshal.dumps(VALUES[:-1], 2))
assert marshal.loads(marshal.dumps([slice(1, None), bytearray(b"a")])) == [slice(1, None), b"a"]

cycle = [{}]
cycle[0]["up"] = cycle
copy = marshal.loads(marshal.dumps(cycle))
assert copy[0]["up"] is copy

stream = io.BytesIO()
for value in VALUES:
    marshal.dump(value, stream)
stream.seek(0)
assert [marshal.load(stream) for _ in VALUES] == VALUES
with raises(EOFError, "EOF read where object expected"):
    marshal.load(stream)

code = compile("def f(x): return x + 1.5", "file", "exec")
with raises(ValueError, "unmarshalling code objects is disallowed"):
    marshal.loads(marshal.dumps(code), allow_code=False)
with raises(ValueError, "unmarshallable object"):
    marshal.dumps([object()])
with raises(ValueError, "object too deeply nested to marshal"):
    marshal.dumps(cycle, 2)
with raises(ValueError, "recursion limit exceeded"):
    marshal.loads(b")\x01" * 5000)
with raises(ValueError, "bad marshal data (invalid reference)"):
    marshal.loads(b"r\0\0\0\0")

data = marshal.dumps([code, VALUES[:-1]])
for length in range(len(data)):
    with raises(EOFError):
        marshal.loads(data[:length])

# Damage gives an error or some other value.
generator, data, refused = random.Random(1), marshal.dumps(VALUES[:16]), 0
for _ in range(500):
    damaged = bytearray(data)
    damaged[generator.randrange(5, len(data))] = generator.choice(b"0NiIlfgxyrz)\x01\x80")
    try:
        marshal.loads(damaged)
    except (EOFError, ValueError, TypeError):
        refused += 1
assert refused > 0

# A loaded function is whole whichever way it is first looked into, and its first call leaves no object behind.
import gc

SOURCE = "def outer(a, *, b=(1.5, 'é')):\n 'Doc.'\n return lambda: (a in {1, 'x'}, b[1:], 10**30, len)\ndef idle(): 'Doc.'"
compiled = compile(SOURCE, "<stored>", "exec")
for look in hash, lambda c: c.co_consts, lambda c: c.co_freevars, lambda c: c.replace(), lambda c: marshal.loads(marshal.dumps(c)):
    assert look(marshal.loads(marshal.dumps(compiled)).co_consts[1]) == look(compiled.co_consts[1])
mutable, loaded = bytearray(marshal.dumps(compiled)), {}
exec(marshal.loads(mutable), loaded)
mutable[:] = bytes(len(mutable))
assert loaded["outer"].__doc__ == "Doc." and loaded["outer"](1)() == (True, ("é",), 10**30, len)
gc.collect()
gc.disable()
count = len(gc.get_objects())
loaded["idle"]()
assert len(gc.get_objects()) <= count
