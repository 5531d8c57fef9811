"""Rows survive a round trip, and odd input is read as CPython reads it."""

import csv
import io
import random

from support import raises

rng = random.Random(3)


def text(limit):
    return "".join(rng.choices('ab1 ,;"\\\r\né€', k=rng.randrange(limit)))


def options():
    return {
        "delimiter": rng.choice(",; €"),
        "escapechar": rng.choice([None, "\\"]),
        "doublequote": rng.random() < 0.7,
        "skipinitialspace": rng.random() < 0.3,
        "strict": rng.random() < 0.3,
        "quoting": rng.randrange(6),
    }


for _ in range(100):
    rows = [[text(5) for _ in range(rng.randrange(1, 4))] for _ in range(3)]
    file = io.StringIO(newline="")
    csv.writer(file).writerows(rows)
    file.seek(0)
    assert list(csv.reader(file)) == rows

for _ in range(1500):
    try:
        print(ascii(list(csv.reader(io.StringIO(text(12), newline=""), **options()))))
        file = io.StringIO()
        csv.writer(file, **options()).writerow(rng.choices([text(4), "", None, 1.5], k=rng.randrange(3)))
        print(ascii(file.getvalue()))
    except (csv.Error, ValueError) as error:
        print(ascii(error))

csv.register_dialect("pipes", delimiter="|")
reader = csv.reader(['a|"b\n', 'c"'], "pipes")
assert (next(reader), reader.line_num, reader.dialect.delimiter) == (["a", "b\nc"], 2, "|")
csv.unregister_dialect("pipes")
with raises(csv.Error, "unknown dialect"):
    csv.get_dialect("pipes")
with raises(TypeError, '"delimiter" must be a unicode character, not a string of length 2'):
    csv.reader([], delimiter="ab")
with raises(ValueError, "bad delimiter or quotechar value"):
    csv.reader([], delimiter='"')

csv.field_size_limit(3)
assert list(csv.reader(["€€€,a"])) == [["€€€", "a"]]
with raises(csv.Error, "field larger than field limit (3)"):
    list(csv.reader(["abcd,a"]))

csv.field_size_limit(1000)
for _ in range(400):
    line = "".join(rng.choices(["ab", "é", ",", ",", '"', '""', '","', "long field of text"], k=rng.randrange(9)))
    print(list(csv.reader([line + rng.choice(["", "\n", "\r\n"])])))
