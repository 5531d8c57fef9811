# gorgon only: CPython can hand one line of a shared text file to two readers.
import io

from support import in_parallel

LINES = [f"{writer} {i} {'é' * (i % 40)}\n" for writer in range(4) for i in range(1500)]


def share(stream, lines):
    in_parallel(*[lambda part=lines[i::4]: stream.writelines(part) for i in range(4)])
    stream.seek(0)
    read = []
    in_parallel(*[lambda: read.extend(iter(stream.readline, lines[0][:0]))] * 4)
    assert sorted(read) == sorted(lines)


ENCODED = [line.encode() for line in LINES]
with open("text", "w+", encoding="utf-8") as text, open("binary", "w+b", 100) as binary:
    share(text, LINES)
    share(binary, ENCODED)
share(io.StringIO(), LINES)
share(io.BytesIO(), ENCODED)


def churn(stream, data):
    for i in range(300):
        try:
            stream.write(data)
            stream.seek(i % 7 * len(data))
            stream.readline()
            stream.tell()
            stream.truncate(i * len(data))
        except (OSError, ValueError):
            pass
    stream.close()


for stream, data in (open("text", "w+"), "ab\n"), (open("binary", "w+b"), b"ab\n"), (io.StringIO(), "é\n"), (io.BytesIO(), b"a"):
    in_parallel(*[lambda stream=stream, data=data: churn(stream, data)] * 4)
    assert stream.closed
