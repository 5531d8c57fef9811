"""bzip2, LZMA and Zstandard."""
import bz2
import lzma
from compression import zstd

from harness import N

data = "".join(f"{i * 7919 % 100_003} GET /items/{i * i % 977}?page={i % 13} status={200 + i % 3}\n" for i in range(5 * N)).encode()
as_bz2, as_xz, as_zstd = bz2.compress(data), lzma.compress(data), zstd.compress(data)

len(bz2.compress(data)) < len(data)
bz2.decompress(as_bz2)
len(lzma.compress(data)) < len(data)
lzma.decompress(as_xz)
len(zstd.compress(data)) < len(data)
zstd.decompress(as_zstd)
