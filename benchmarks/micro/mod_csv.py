"""CSV."""
import csv
import io

from harness import N

rows = [[i, f"name {i}", i / 4, 'says "hi", twice' if i % 5 == 0 else "plain"] for i in range(N)]


def write() -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


lines = write().splitlines()

write()
list(csv.reader(lines))
list(csv.DictReader(lines, "abcd"))
