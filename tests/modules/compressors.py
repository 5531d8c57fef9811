import bz2
import gc
import lzma
import random
import time
import zlib
from compression import zstd

from support import raises

rng = random.Random(5)
words = [rng.randbytes(rng.randrange(1, 9)) for _ in range(300)]
text = b"".join(rng.choices(words, k=9000))
samples = [b"", b"a", text, rng.randbytes(70_000), bytes(700_000) + text]

KINDS = [
    (bz2.BZ2Compressor, bz2.BZ2Decompressor, OSError),
    (lambda: lzma.LZMACompressor(preset=0), lzma.LZMADecompressor, lzma.LZMAError),
    (lambda: lzma.LZMACompressor(lzma.FORMAT_ALONE, preset=0), lzma.LZMADecompressor, None),
    (lambda: lzma.LZMACompressor(check=lzma.CHECK_SHA256, filters=[{"id": lzma.FILTER_X86}, {"id": lzma.FILTER_LZMA2, "dict_size": 4096}]),
     lzma.LZMADecompressor, lzma.LZMAError),
    (lambda: zstd.ZstdCompressor(options={zstd.CompressionParameter.checksum_flag: 1}), zstd.ZstdDecompressor, zstd.ZstdError),
]


def pieces(data, most):
    while data:
        size = rng.randint(1, most)
        yield data[:size]
        data = data[size:]


def unpack(decompressor, packed):
    """Feeds uneven pieces and asks for uneven amounts. Returns the output and the input that is left."""
    source, out = pieces(packed, rng.choice([40, 3000])), []
    while not decompressor.eof:
        limit = rng.choice([-1, 1, 5000])
        out.append(decompressor.decompress(next(source) if decompressor.needs_input else b"", limit))
        assert limit < 0 or len(out[-1]) <= limit
    return b"".join(out), decompressor.unused_data + b"".join(source)


for make_compressor, make_decompressor, error in KINDS:
    for sample in samples:
        compressor = make_compressor()
        packed = b"".join(map(compressor.compress, pieces(sample, 30_000))) + compressor.flush()
        assert unpack(make_decompressor(), packed + b"BZh9 rest") == (sample, b"BZh9 rest")
        short = make_decompressor()
        assert sample.startswith(short.decompress(packed[:-1])) and short.needs_input and not short.eof
    if error:
        with raises(error):
            make_decompressor().decompress(packed[:-3] + bytes(byte ^ 1 for byte in packed[-3:]))

# What a filter makes of its input is fixed by the format.
code = bytes(random.Random(6).choices(b"\0\0\xff\xe8\xe9\xeb\x48\x01\xf0\xf8\x40\x7f\xc0\x94\x90\x16\x50\xa0\x28\x14", k=20_001))
last = [{"id": lzma.FILTER_LZMA2, "preset": 0}]
for first in [{"id": lzma.FILTER_DELTA, "dist": 256}, *({"id": kind, "start_offset": 0xFFF0} for kind in range(4, 10))]:
    compressor = lzma.LZMACompressor(lzma.FORMAT_RAW, filters=[first, *last])
    packed = b"".join(map(compressor.compress, pieces(code, 50))) + compressor.flush()
    print(first, zlib.crc32(lzma.decompress(packed, lzma.FORMAT_RAW, filters=last)))
    assert unpack(lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[first, *last]), packed) == (code, b"")

records = [b"id=%d name=%s colour=%s\n" % (n, rng.choice(words), rng.choice(words)) * 3 for n in range(400)]
trained = zstd.train_dict(records, 2000)
assert len(trained) <= 2000
packed = zstd.compress(records[0], zstd_dict=trained)
assert zstd.decompress(packed, trained) == records[0] and zstd.get_frame_size(packed + b"x") == len(packed)
assert zstd.get_frame_info(packed).dictionary_id == trained.dict_id
with raises(zstd.ZstdError, "Unable to decompress Zstandard data: Dictionary mismatch"):
    zstd.decompress(packed)
prefix = zstd.ZstdDict(text, is_raw=True).as_prefix
assert len(packed := zstd.compress(text, zstd_dict=prefix)) < 200 and zstd.decompress(packed, prefix) == text
with raises(lzma.LZMAError, "Memory usage limit exceeded"):
    lzma.decompress(lzma.compress(text), memlimit=1 << 20)

# A decompressor may be dropped at any point of its stream, and outlasts a reading of the thread's clock.
for compressor, decompressor, _ in KINDS:
    packer = compressor()
    packed = packer.compress(text[:300]) + packer.flush()
    for end in range(0, len(packed), 3):
        decompressor().decompress(packed[:end])
    unpacker = decompressor()
    start = unpacker.decompress(packed[:20])
    time.thread_time()
    assert start + unpacker.decompress(packed[20:]) == text[:300]
    gc.collect()
