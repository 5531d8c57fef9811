"""Write the tables of package cjk, from how CPython converts, into the given folder.

A table is zlib-compressed. It holds three lists, each a count and then its columns, as
signed varints of the difference from the row above. A code is bytes as a big-endian number.

    code, character, second character or 0      what decodes
    character, second character or 0, code + 1  what encodes otherwise than the first such code; 0 for nothing
    prefix of one or two bytes, length          how many bytes must be there before a sequence is judged
"""

import codecs
import itertools
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

NAMES = """big5 big5hkscs cp932 cp949 cp950 euc_jis_2004 euc_jisx0213 euc_jp euc_kr gb18030 gb2312 gbk johab
shift_jis shift_jis_2004 shift_jisx0213""".split()
# Beyond these, only GB 18030 has codes, which are computed.
CHARACTERS = [chr(code) for code in range(0x30000)]
BYTES = [bytes([byte]) for byte in range(256)]


def needs(name: str) -> dict[bytes, int]:
    def waits(data: bytes) -> bool:
        decoder = codecs.getincrementaldecoder(name)("ignore")
        return decoder.decode(data) == "" and decoder.getstate()[0] == data

    def length(prefix: bytes) -> int:
        return next(n for n in itertools.count(len(prefix)) if not waits(prefix.ljust(n, b"\xa1")))

    leads = {lead: n for lead in BYTES if (n := length(lead)) > 1}
    pairs = (lead + trail for lead, n in leads.items() if n == 2 and name in ("euc_kr", "gb18030") for trail in BYTES)
    return leads | {pair: n for pair in pairs if (n := length(pair)) > 2}


def candidates(lengths: dict[bytes, int]) -> Iterator[bytes]:
    for lead in BYTES:
        for rest in itertools.product(BYTES, repeat=lengths.get(lead, 1) - 1):
            yield lead + b"".join(rest)


def decoded(decode: codecs.CodecInfo, data: bytes) -> str:
    text = decode.decode(data, "replace")[0]
    return "" if "\ufffd" in text and text != decode.decode(data, "ignore")[0] else text


def varints(rows: list[tuple[int, ...]]) -> bytes:
    numbers = [len(rows)]
    for column in zip(*rows):
        numbers += ((b - a + 2**63) % 2**64 - 2**63 for a, b in itertools.pairwise((0, *column)))
    out = bytearray()
    for number in numbers:
        number = number << 1 ^ number >> 63
        while number > 127:
            out.append(number & 127 | 128)
            number >>= 7
        out.append(number)
    return bytes(out)


def code_points(text: str) -> tuple[int, ...]:
    return tuple(map(ord, text.ljust(2, "\0")))


def table(name: str) -> bytes:
    info, lengths = codecs.lookup(name), needs(name)
    characters = CHARACTERS[:0x10000] if name == "gb18030" else CHARACTERS
    encodes = {c: data for c in characters if (data := info.encode(c, "ignore")[0])}
    codes = sorted({*candidates(lengths), *encodes.values()}, key=int.from_bytes)
    decodes = {data: text for data in codes if (text := decoded(info, data))}
    encodes |= {text: info.encode(text)[0] for text in decodes.values() if len(text) == 2}
    implied = {text: data for data, text in reversed(decodes.items())}
    unusual = sorted(text for text in {*encodes, *implied} if encodes.get(text) != implied.get(text))
    return zlib.compress(
        varints([(int.from_bytes(data), *code_points(text)) for data, text in decodes.items()])
        + varints([(*code_points(text), int.from_bytes(encodes[text]) + 1 if text in encodes else 0) for text in unusual])
        + varints([(int.from_bytes(prefix), n) for prefix, n in lengths.items()]),
        9,
    )


for codec_name in NAMES:
    Path(sys.argv[1], f"{codec_name}.zlib").write_bytes(table(codec_name))
