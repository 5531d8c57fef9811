"""The binascii module."""

import binascii

from support import raises

data = bytes(range(0, 256, 7))
for encode, decode in [
    (binascii.b2a_base64, binascii.a2b_base64),
    (binascii.b2a_uu, binascii.a2b_uu),
    (binascii.b2a_qp, binascii.a2b_qp),
    (binascii.hexlify, binascii.unhexlify),
]:
    encoded = encode(memoryview(data))
    print(encoded)
    assert decode(encoded) == decode(encoded.decode()) == data

assert binascii.crc32(b"6789", binascii.crc32(b"12345")) == 0xCBF43926
assert binascii.crc_hqx(b"123456789", 0) == 0x31C3
with raises(binascii.Error, "Odd-length string"):
    binascii.unhexlify("abc")
with raises(ValueError, "string argument should contain only ASCII characters"):
    binascii.a2b_base64("é")
