"""Long strs and bytes share memory with their parts, and nobody can tell."""

import io
import random

rng = random.Random(5)
for alphabet in ("ab \n", "aé七 \U0001f600"):
    start = "".join(rng.choices(alphabet, k=2000))
    pool = [(start, list(start))]
    for step in range(1500):
        text, characters = rng.choice(pool[-6:])
        low, high = rng.randrange(40), len(text) - rng.randrange(40)
        tail = "".join(rng.choices(alphabet, k=rng.randrange(90)))
        pool.append(rng.choice([
            (text[low:high], characters[low:high]),
            (text + tail, characters + list(tail)),
            (text.encode().decode(), characters),
            ((text.encode() + tail.encode()).decode(), characters + list(tail)),
        ]))
    for text, characters in pool:
        assert text == "".join(characters) and len(text) == len(characters)
        assert not text or text[len(text) // 2] == characters[len(text) // 2]


class Blob(bytes):
    pass


chain = Blob(b"x" * 300) + b"a" + b"b"
first, second, cut = chain + b"1", chain + b"2", chain[:-1] + b"3"
assert (first[-3:], second[-3:], cut[-3:], chain[-3:]) == (b"ab1", b"ab2", b"xa3", b"xab")
assert type(bytes(Blob(chain))) is bytes and bytes(Blob(chain))[1:] + b"c" == chain[1:] + b"c"

text = "é" * 200
for step in range(3000):
    text += chr(0x100 + step) * (step % 3)
    probe = rng.randrange(len(text))
    assert text.index(text[probe], probe) == probe and text[probe] == text[::-1][-1 - probe]

stream = io.BytesIO()
stream.write(b"a" * 5000)
before = stream.getvalue()
stream.write(b"b")
middle = stream.getvalue()
stream.seek(0)
stream.write(b"c")
last = stream.getvalue()
stream.truncate(2)
stream.seek(2)
stream.write(b"dd")
assert (before, middle, last[:4], stream.getvalue()) == (b"a" * 5000, b"a" * 5000 + b"b", b"caaa", b"cadd")

everything = "".join(map(chr, range(0x10100)))
assert [ord(c) for c in everything] == list(range(0x10100)) and all(c == everything[ord(c)] for c in list(everything))
