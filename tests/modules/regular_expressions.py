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
