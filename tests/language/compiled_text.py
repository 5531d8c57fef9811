"""Text operations give the same in hot code, when an operand of another kind turns up too."""

import io
import re
import struct
import zlib


class Text(str):
    def __eq__(self, other):
        return "asked"

    def __format__(self, spec):
        return "<own>"

    __hash__ = str.__hash__


DATE = re.compile(r"(?P<n>\d+)(-)?|é")
PAIR = struct.Struct("<hB")
TEXTS = ["a", "B", "7", " ", "", "ab", "abc", "12-", "long text of 23 bytes..", "long text of 23 bytes.!", " x,y "]
ODD_TEXTS = ["é", "²", "aé€", "\ud800", Text("a"), b"ab", None]
NUMBERS = [0, 7, -12, 255, 1024, 123456789]
ODD_NUMBERS = [True, 2.675, -0.0, 1e300, 10**30, "s", None]
ON_TEXTS = """x == 'a'; x != 'abc'; '' == x; x == 'long text of 23 bytes..'; x in 'aeiou7é'; x.isdigit(); x.isupper()
x.lower(); x.strip(); x.startswith('ab'); x.endswith('bytes..'); x.endswith(''); x.startswith(('a', '1'), 1); x.split(',')
x.split(None, 1); x.find('b', 1); x.index('b'); x.partition(','); x.replace('a', 'bc'); x.rjust(4, '*'); '-'.join([x, x])
x.encode().decode('ascii'); x.encode()[1:] + b'!' == b'b!'; x.encode().split(b','); x[-1]; [c for c in x]; int(x); float(x)
f'{x}{x!s}|{x!r}|{x:>4}|{x:.2}'; (m := DATE.match(x)) and (m[0], m.group('n'), m.span(2), m.groups(), m.lastgroup)
DATE.search(x, 1); '{}:{}'.format(x, 1)"""
ON_NUMBERS = """f'{x}'; f'<{x}{x!r}>'; f'{x:05d}'; f'{x:8.2f}'; f'{x:,}'; f'{x:x}'; '%s and %r' % (x, x); str(x); str(x / 8)
PAIR.unpack(PAIR.pack(x, x)); struct.unpack_from('<H', bytearray(b'abcdefghi'), x); bytearray(b'abcdefgh')[x]
bytearray(b'abcdefgh')[x:]; stored(x, 1); stored(1, x); appended(x); streamed(x)"""


def stored(index, value):
    data = bytearray(8)
    before = data[1]
    data[index] = value
    return before, data[1], data


def appended(value):
    data = bytearray(b"a")
    for _ in range(40):
        data.append(value)
        last = data[len(data) - 1]
    return last, len(data)


def streamed(value):
    data, text, binary = bytearray(), io.StringIO(), io.BytesIO()
    for _ in range(9):
        data += b"%r" % value
        data.extend(b"ab")
        text.write(str(data[-1]))
        binary.write(bytes(data))
    binary.seek(0)
    return data, text.getvalue(), binary.read(value)


def outcome(function, x):
    try:
        return ascii(function(x))
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, struct.error) as error:
        return type(error).__name__


for sources, usual, odd in (ON_TEXTS, TEXTS, ODD_TEXTS), (ON_NUMBERS, NUMBERS, ODD_NUMBERS):
    for source in re.split("; |\n", sources):
        function = eval("lambda x: " + source)
        outcomes = [outcome(function, x) for x in usual * 20 + (usual + odd) * 10]
        print(source, zlib.crc32("".join(outcomes).encode()), outcomes[-len(odd):])
