"""Prints digests of what each CJK codec makes of every character and of seeded noise, which must be the oracle's."""

import codecs
import io
import random
import sys
import zlib

from support import raises

NAMES = """big5 big5hkscs cp932 cp949 cp950 euc_jis_2004 euc_jisx0213 euc_jp euc_kr gb18030 gb2312 gbk hz iso2022_jp iso2022_jp_1
iso2022_jp_2 iso2022_jp_2004 iso2022_jp_3 iso2022_jp_ext iso2022_kr johab shift_jis shift_jis_2004 shift_jisx0213""".split()
ESCAPES = [b"\x1b" + end for end in b"$B $@ $(D $(C $)C $(A $(O $(P $(Q (B (J (I .A .F N &@\x1b$B [0m".split()] + [b"~{", b"~}", b"\x0e", b"\x0f", b"\n"]
rng = random.Random(3)
everything = "".join(map(chr, [*range(0x10000), *range(0x20000, 0x2B000), 0x10FFFF])) + "か\u309aÊ\u0304æ\u0300˩˥æ"


def digest(value):
    return zlib.crc32(ascii(value).encode())


def noise(name):
    if name != "hz" and not name.startswith("iso"):
        return rng.randbytes(20_000)
    return b"".join(rng.choice(ESCAPES) + bytes(rng.choices(range(0x21, 0x82), k=rng.randrange(9))) for _ in range(3000))


def in_pieces(convert, whole):
    return [convert(whole[i : i + 3]) for i in range(0, len(whole), 3)] + [convert(whole[:0], True)]


for name in sys.argv[1:] or NAMES:
    data = everything.encode(name, "replace")
    text = data.decode(name, "replace")
    sample = text[0x3000:0x3100] + text[-12:]
    encoder, decoder = codecs.getincrementalencoder(name)("xmlcharrefreplace"), codecs.getincrementaldecoder(name)()
    pieces = in_pieces(encoder.encode, sample)
    assert "".join(in_pieces(decoder.decode, b"".join(pieces))) == codecs.getreader(name)(io.BytesIO(b"".join(pieces))).read()
    damaged = noise(name).replace(b"\x1bN", b"\x1b.F\x1bN").decode(name, "backslashreplace")
    print(name, digest(data), digest(text), digest(pieces), digest(damaged), encoder.getstate(), decoder.getstate())

codecs.register_error("far", lambda _: ("?", 2**64))
with raises(IndexError):
    "\udc80".encode("gbk", "far")
