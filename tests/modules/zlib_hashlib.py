import gzip
import hashlib
import hmac
import zlib

from support import raises

data = b"".join(b"line %d\n" % (i * i % 977) for i in range(9000))
print(zlib.crc32(data), zlib.crc32(data, -5), zlib.adler32(data, 77))
assert zlib.decompress(bytes.fromhex("789ccb48cdc9c957c8402701680308b1")) == b"hello hello hello hello"
assert gzip.decompress(gzip.compress(data)) == data

packer, unpacker = zlib.compressobj(zdict=b"line 1"), zlib.decompressobj(zdict=b"line 1")
assert unpacker.decompress(packer.compress(data[:100]) + packer.flush(zlib.Z_SYNC_FLUSH)) == data[:100]
assert unpacker.decompress(packer.compress(data) + packer.flush() + b"after", 10) == data[:10]
assert unpacker.decompress(unpacker.unconsumed_tail) == data[10:]
assert unpacker.eof and unpacker.unused_data == b"after"
with raises(zlib.error, "Error -3 while decompressing data: incorrect header check"):
    zlib.decompress(b"nonsense")
with raises(zlib.error, "Error -5 while decompressing data: incomplete or truncated stream"):
    zlib.decompress(zlib.compress(data)[:-1])

for name in sorted(hashlib.algorithms_guaranteed):
    first = hashlib.new(name, data[:5])
    second = first.copy()
    second.update(data)
    length = [9] if name.startswith("shake") else []
    print(name, first.digest_size, first.block_size, first.hexdigest(*length), second.digest(*length))
for blake in hashlib.blake2b, hashlib.blake2s:
    print(blake(data, digest_size=17, key=b"k", salt=b"s", person=b"p", fanout=2, depth=3, node_offset=1 << 40).copy().hexdigest())
with raises(TypeError, "Strings must be encoded before hashing"):
    hashlib.sha256("text")

print(hashlib.pbkdf2_hmac("sha256", b"secret", b"salt", 50, 40), hashlib.scrypt(b"secret", salt=b"salt", n=16, r=2, p=2))
for digest in "md5", "sha3_256", "blake2s", hashlib.sha512:
    signer = hmac.new(b"key", b"first", digest).copy()
    signer.update(b"second")
    assert signer.digest() == hmac.digest(b"key", b"firstsecond", digest)
    print(signer.hexdigest())
with raises(ValueError):
    hashlib.scrypt(b"secret", salt=b"salt", n=1 << 40, r=8, p=1)
