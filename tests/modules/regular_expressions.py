"""Patterns and matches count characters, however their subjects are stored."""

import re

from support import raises

for subject in ("one 22 three", "é€ 22 \U0001f600x\ud800 z", "é" * 300 + " 1 ж", ""):
    for source in (r"(?P<word>\w+)(\s)?", r"\d*", r"(?i)(É|O)(.*?)\b", r"(?<=\s)\S"):
        pattern = re.compile(source)
        print([(m.regs, m.lastgroup, m.lastindex, m.pos, m.endpos) for m in pattern.finditer(subject, 1, 305)][-4:])
        print(ascii([pattern.findall(subject)[-4:], pattern.split(subject, 3), pattern.search(subject)]))
        print(ascii([pattern.subn(r"<\g<0>>", subject, 3), pattern.sub(lambda m: m[0].upper(), subject)]))

match = re.fullmatch(r"(?P<a>x)(?P<b>y)?", "x")
assert match.groupdict("-") == {"a": "x", "b": "-"} and match.group("a", 2) == ("x", None)
assert match.expand(r"\2\g<a>\n") == "x\n"
with raises(IndexError, "no such group"):
    match["c"]

data = bytearray(b"key=value")
match = re.search(rb"=(\w+)", data)
del data[6:]
assert match[1] == b"va"
with raises(TypeError, "cannot use a string pattern on a bytes-like object"):
    re.match("a", b"a")

assert repr(re.compile("a", re.I | re.M)) == "re.compile('a', re.IGNORECASE|re.MULTILINE)"
assert re.match(r"(?:a|ab)*c", "ab" * 100_000 + "c").end() == 200_001

# A pattern that is used often becomes machine code, with the same results.
for source, subject in [
    (r"(\w+)@(\w+)(?:\.(\w+))*", "mail é.one@höst.example.org, two@x; " * 3),
    (r"(?i)\b(\w)(.*?)\1\b", "Level and ÉtagÈre or été, " * 3),
    (r"(?:(a)|ab)*c", "ab" * 5000 + "c"),
    (rb"[\x80-\x9f]+|[^\xff]{9,20}", bytes(range(256))),
]:
    pattern = re.compile(source)
    results = {repr([(m.regs, m.lastindex) for m in pattern.finditer(subject)]) for _ in range(420)}
    assert len(results) == 1
    print(*results)
assert re.split("(a)|(b)", "1a2b") == ["1", "a", None, "2", None, "b", ""]
