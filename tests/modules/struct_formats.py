import struct

from outcomes import outcome, show


def round_trip(format, value):
    packed = struct.pack(format, b"x", value)
    return packed, struct.unpack(format, packed)


for mode in "@=<>":
    for code in "bBhHiIlLqQnN?":
        print([outcome(round_trip, f"{mode}c{code}", n) for n in (0, -1, 127, 255, 2**15, -(2**31), 2**63, 2**64)])
    for code in "efdD":
        print([outcome(round_trip, f"{mode}c{code}", x) for x in (-0.0, 1 / 3, 6e-8, 65520.0, float("inf"))])
    print([outcome(round_trip, f"{mode}c2x{code}0l", b"abc") for code in ("0s", "2s", "5s", "p", "3p", "9p")])

buffer = bytearray(b"." * 8)
struct.pack_into("<bxh", buffer, -5, 1, 2)
assert buffer == b"...\1\0\2\0."
assert struct.Struct("<h").unpack_from(buffer, offset=5) == (2,)
assert list(struct.iter_unpack("2B", b"abcd")) == [(97, 98), (99, 100)]

show(
    r"""
pack()
pack('i')
pack('z')
pack('1')
pack('\0')
pack('é')
pack(1)
pack('9'*30+'b')
pack('b',999)
pack('B',-1)
pack('>q',2**70)
pack('P',2**70)
pack('P',-1)
pack('i',1.)
pack('f','')
pack('f',1e99)
pack('<f',1e99)
pack('<f',10**99)
pack('e',1e99)
pack('d',10**400)
pack('D','')
pack('<F',1e99)
pack('c',1)
pack('c',bytearray(1))
pack('s',1)
pack('p',1)
pack('>n',1)
unpack('i',b'')
unpack('i',1)
unpack_from('i',b'1')
unpack_from('i',b'12345',-1)
unpack_from('i',b'12345',-9)
pack_into('i')
pack_into()
pack_into('i',m)
pack_into('i',m,0)
pack_into('i',b'',0,1)
pack_into('i',m[::2],0,1)
pack_into('i',m,7,1)
pack_into('i',m,-1,1)
pack_into('i',m,-9,1)
pack_into('i',m,2**70,1)
pack_into('i',m,None,1)
iter_unpack('',b'')
iter_unpack('i',b'1')
type(iter_unpack('i',b''))
Struct('i')
Struct.__new__(Struct).size
Struct.__new__(Struct).format
Struct.__new__(Struct).pack()
repr(Struct.__new__(Struct))
unpack('0p',b'')
Struct()
struct.error.__module__
""",
    m=memoryview(bytearray(8)),
    struct=struct,
    **vars(struct),
)
