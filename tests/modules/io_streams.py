"""Seeded random operations give the same results on each stream as on _pyio's."""

import _pyio
import io
import random
import re
import tempfile


def outcome(stream, name, args):
    try:
        return getattr(stream, name)(*args)
    except (OSError, ValueError) as error:
        return type(error).__name__


def compare(ours, model, operations):
    for name, *args in operations:
        assert outcome(ours, name, args) == outcome(model, name, args), (name, args)


def operations(rng, piece):
    for _ in range(120):
        size = rng.choice([-1, 0, 1, 3, 8, 30])
        yield rng.choice([
            ("read", size), ("readline", size), ("write", piece()), ("write", piece()),
            ("seek", rng.randrange(60)), ("seek", 0, 2), ("tell",), ("truncate", rng.randrange(40)),
        ])
    yield "seek", 0
    yield ("read",)


rng = random.Random(1)


def some_text():
    return "".join(rng.choices("ab\n\ré€😀", k=rng.randrange(20)))


def some_bytes():
    return some_text().encode()


for size in 2, 8, 64:
    with open("ours", "w+b", size) as ours:
        model = _pyio.BytesIO()
        growing = (op for op in operations(rng, some_bytes) if op[0] != "truncate")
        compare(ours, model, growing)
    compare(io.BytesIO(b"start"), _pyio.BytesIO(b"start"), operations(rng, some_bytes))

for newline in None, "", "\n", "\r", "\r\n":
    text = some_text() * 5
    for chunk in 1, 5, 8192:
        for encoding in "utf-8", "utf-16", "utf-7":
            ours = io.TextIOWrapper(io.BytesIO(text.encode(encoding)), encoding, newline=newline)
            model = _pyio.TextIOWrapper(_pyio.BytesIO(text.encode(encoding)), encoding, newline=newline)
            ours._CHUNK_SIZE = chunk
            whole, places = model.read(), []
            while piece := ours.read(rng.randrange(1, 6)):
                places.append((ours.tell(), piece))
            assert "".join(piece for _, piece in places) == whole
            assert newline or ours.newlines == model.newlines
            done = 0
            for cookie, piece in places:
                done += len(piece)
                ours.seek(cookie)
                assert ours.read() == whole[done:]
            ours.seek(0)
            model.seek(0)
            assert list(ours) == list(model)

    # StringIO counts code points, which _pyio's does not, so the oracle is the model here.
    stream = io.StringIO(some_text(), newline)
    print(ascii([outcome(stream, name, args) for name, *args in operations(rng, some_text)]))


def edit_text_at_random(rng):
    """A StringIO shares its text with strs, and changes how it keeps it, neither of which may show."""
    def piece():
        return "".join(rng.choices(alphabet, k=rng.choice([0, 1, 5, 400])))

    alphabet = rng.choice(["abc\n", "a" * 90 + "\r\n", "aé€\U0001f600\r\n"])
    first, newline = piece(), rng.choice(["", "\n", "\r\n", None])
    own, model = io.StringIO(first, newline), _pyio.StringIO(first, newline)
    kept = [(first, first.encode())]
    text, position = model.getvalue(), 0
    for _ in range(30):
        match rng.randrange(6):
            case 0:
                position = own.seek(rng.choice([0, len(text), rng.randrange(len(text) + 3)]))
            case 1:
                added = piece().replace("\r", "").replace("\n", "")
                if own.write(added):
                    text = text[:position].ljust(position, "\0") + added + text[position + len(added):]
                position += len(added)
            case 2:
                text = text[:own.truncate(rng.randrange(len(text) + 1))]
            case 3:
                kept.append((own.getvalue(), text.encode()))
            case kind:
                size = rng.choice([-1, 2, 300])
                rest = text[position:] if size < 0 else text[position:position + size]
                ending = re.search(newline or "\r\n?|\n", rest) if kind == 4 else None
                want = rest[:ending.end()] if ending else rest
                assert (own.readline(size) if kind == 4 else own.read(size)) == want
                position += len(want)
    assert all(value.encode() == copy for value, copy in kept) and own.getvalue() == text


for seed in range(300):
    edit_text_at_random(random.Random(seed))

# Lines outlast the buffer that they were decoded in, whichever character a chunk ends within.
with tempfile.NamedTemporaryFile("w+", encoding="utf-8") as file:
    lines = [f"{n}é€" * (n % 9) + "x" * (n % 400) + "\n" for n in range(1500)]
    for line in lines:
        print(line, end="", file=file.file)
    file.flush()
    with open(file.name, encoding="utf-8") as again:
        first = [next(again) for _ in range(1490)]
        assert first + again.read().splitlines(True) == lines
