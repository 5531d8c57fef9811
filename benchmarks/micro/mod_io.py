"""Files and in-memory streams."""
import io
import os
import tempfile
from typing import Any

from harness import N

lines = [f"line {i} of a text file, with some words\n" for i in range(N)]
text = "".join(lines)
data = text.encode()
directory = tempfile.TemporaryDirectory()
path = os.path.join(directory.name, "file")
sink = open(os.devnull, "w", encoding="utf-8")


def write(file: Any, parts: Any) -> int:
    with file:
        for part in parts:
            file.write(part)
        return int(file.tell())


def read(mode: str, how: Any) -> object:
    with open(path, mode) as file:
        return how(file)


def read_records(file: Any) -> int:
    count = 0
    while file.read(16):
        count += 1
    return count


size = write(open(path, "w"), lines)

write(open(path, "r+"), lines)
write(open(path, "r+b"), data.splitlines(True))
write(io.StringIO(), lines)
write(io.BytesIO(), data.splitlines(True))
read("r", lambda f: f.read(size))
read("r", lambda f: [line for line in f][:size])
read("r", lambda f: f.readlines()[:size])
read("rb", lambda f: f.read()[:size])
read("rb", lambda f: list(f)[:size])
list(io.StringIO(text))
read_records(io.BytesIO(data))
read_records(io.BufferedReader(io.BytesIO(data)))
print("total", 12, 3.5, file=sink)
[sink.write(line) for line in lines]
sink.writelines(lines)
os.stat(os.devnull).st_size
os.path.join("a", "b", "c")
