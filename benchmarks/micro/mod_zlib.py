"""zlib and hashlib."""
import hashlib
import hmac
import zlib

from harness import N

data = b"".join(b"record %d has the value %d\n" % (i, i * 7919 % 1009) for i in range(N))
squeezed = zlib.compress(data)

bool(zlib.compress(data))
bool(zlib.compress(data, 1))
zlib.decompress(squeezed)
zlib.decompressobj().decompress(squeezed)
zlib.crc32(data)
zlib.adler32(data)
hashlib.md5(data).hexdigest()
hashlib.sha1(data).digest()
hashlib.sha256(data).hexdigest()
hashlib.sha512(data).digest()
hashlib.sha3_256(data).digest()
hashlib.blake2b(data).digest()
hmac.digest(b"key", data, "sha256")
hashlib.pbkdf2_hmac("sha256", b"secret", b"salt", N)
