"""Calls the methods of str, bytes and bytearray with seeded arguments and prints each outcome."""

import random

rng = random.Random(1)
ALPHABETS = ["ab", "aB \t\n\r\x1c-+0_'\"\\", "aé€😀\ud800\udc00 \x85\u2028", "ΣσAa'. ßǅİﬁ٣²½"]


def text(limit):
    return "".join(rng.choices(rng.choice(ALPHABETS), k=rng.randrange(limit)))


def bound():
    return rng.choice([None, -(10**30), 10**30, *range(-9, 10)])


def outcome(function, *args):
    try:
        return ascii(function(*args))
    except (TypeError, ValueError, IndexError) as error:
        return ascii(error)


def calls(convert):
    def short():
        return convert(text(3))

    for name in "find rfind index rindex count startswith endswith".split():
        yield name, *[short(), bound(), bound()][: rng.randint(1, 3)]
    for name in "split", "rsplit":
        yield name, rng.choice([None, short()]), rng.randint(-1, 3)
    for name in "strip", "lstrip", "rstrip":
        yield name, rng.choice([None, short()])
    for name in "partition rpartition removeprefix removesuffix __contains__ __add__ __lt__ __ge__ __eq__".split():
        yield name, short()
    for name in "center", "ljust", "rjust":
        yield name, rng.randint(-1, 12), rng.choice([short(), convert("*")])
    for name in "zfill expandtabs splitlines __mul__ __getitem__".split():
        yield name, rng.randint(-2, 9)
    for name in "lower upper swapcase title capitalize casefold __repr__ __len__".split():
        yield (name,)
    for name in dir(str):
        if name.startswith("is"):
            yield (name,)
    yield "endswith", (short(), short())
    yield "replace", short(), short(), rng.randint(-1, 3)
    yield "join", [short() for _ in range(rng.randrange(4))]
    yield "__getitem__", slice(bound(), bound(), bound())


def to_bytes(s):
    return s.encode("utf-8", "surrogatepass")


for kind, convert in (str, str), (bytes, to_bytes), (bytearray, to_bytes):
    for _ in range(150):
        subject = kind(convert(text(10)))
        for name, *args in calls(convert):
            if hasattr(subject, name):
                print(ascii(subject), name, ascii(args), outcome(getattr(subject, name), *args))

# Long text that isn't ASCII is subscripted through an index.
long = "".join(rng.choices("aé€😀\ud800", k=1000))
characters = list(long)
for _ in range(200):
    start, stop = sorted(rng.sample(range(1000), 2))
    assert long[start] == characters[start]
    assert long[start:stop] == "".join(characters[start:stop])
    assert long.find(characters[stop], start) == characters.index(characters[stop], start)
assert list(reversed(long)) == characters[::-1]
for namespace in {}, {"__slots__": ()}:
    derived = type("Derived", (str,), namespace)(long)
    assert [derived[i] for i in range(1000)] == characters
    assert derived + "!" + "?" == long + "!?"

assert "abç".translate({97: "xy", 98: None, 231: 0x1F600}) == "xy😀"
assert "abc".translate(str.maketrans("ab", "ba", "c")) == "ba"
assert b"abc".translate(bytes.maketrans(b"ab", b"ba"), delete=b"c") == b"ba"
assert "\ud83d" + "\ude00" != "😀"

# Long text is scanned a word at a time.
every = bytes(range(256))
assert every.lower() == b"".join(bytes([c]).lower() for c in every)
assert every.upper() == b"".join(bytes([c]).upper() for c in every)
print(ascii(every.decode("latin-1").splitlines()), ascii(("wide words, " * 9 + "x" * 200 + " é é").split()))
