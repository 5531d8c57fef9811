"""Regular expressions."""
import re

from harness import N

text = " ".join(f"user{i}@host{i % 7}.example paid {i * 37 % 1000}.50 on 2024-03-{i % 28 + 1:02}," for i in range(N))
wide = text.replace("a", "\u00e4")
date = re.compile(r"(?P<year>\d{4})-(\d\d)-(\d\d)")
token = re.compile(r"(?P<number>\d+(?:\.\d+)?)|(?P<name>[A-Za-z_]\w*)|(?P<space>\s+)|(?P<other>.)")
found = next(date.finditer("on 2024-03-12"))

date.match("2024-03-12")
date.match("no date")
re.fullmatch(r"[\w.]+@\w+\.\w+", "some.one@host.example")
found.group(1)
found["year"]
found.groups()
found.groupdict()
found.span()
date.findall(text)
date.sub(r"\3/\2/\1", text)
date.sub(lambda m: m[1], text)
[m.lastgroup for m in token.finditer(text)]
re.findall(r"\w+", text)
re.findall(r"\w+", wide)
re.findall(r"\b\w+@\w+\.\w+\b", text)
re.findall(r"paid (.*?) on", text)
re.findall(r"(?<=@)[a-z]+", text)
re.search(r"absent\d+", text)
re.search(r"error|warning|fatal", text)
re.search(r"(?i)error|warning|fatal", text)
re.search(r"[xyz]{2}\d", text)
re.match(r"(?:[^,]*,)*$", text)
re.split(r"[,\s]+", text)
re.sub(r"\s+", "_", text)
