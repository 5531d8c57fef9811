import bz2
import codecs
import decimal
import lzma
from compression import zstd

from support import in_parallel

# Whatever the order of the pieces, each arrives whole.
for module, compressor in (bz2, bz2.BZ2Compressor()), (lzma, lzma.LZMACompressor()), (zstd, zstd.ZstdCompressor()):
    early = []
    in_parallel(*[lambda: early.extend([compressor.compress(b"piece") for _ in range(50)])] * 4)
    assert module.decompress(b"".join(early) + compressor.flush()) == b"piece" * 200

shared = decimal.Context(traps=[])


def divide(precision):
    with decimal.localcontext(prec=precision):
        for _ in range(100):
            assert str(decimal.Decimal(1) / 3) == "0." + "3" * precision
            shared.prec = precision
            assert len(str(shared.divide(1, 3))) - 2 in (5, 30, 60)


in_parallel(lambda: divide(5), lambda: divide(30), lambda: divide(60))
assert shared.flags[decimal.Inexact] and not decimal.getcontext().flags[decimal.Inexact]

decoder = codecs.getincrementaldecoder("iso2022_jp")()
data, texts = "日本".encode("iso2022_jp"), set()
in_parallel(*[lambda: texts.update([decoder.decode(data) for _ in range(100)])] * 4)
assert texts == {"日本"}
