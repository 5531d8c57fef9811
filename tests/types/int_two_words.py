"""Arithmetic around the limits of one and two machine words."""

import math
import operator
import zlib

edges = [sign * (2**bits + offset) for bits in (0, 32, 61, 63, 64, 100, 127, 128) for offset in (-1, 0, 1) for sign in (1, -1)]
for name in "add sub mul and_ or_ xor floordiv mod".split():
    results = [getattr(operator, name)(a, b) for a in edges for b in edges if b]
    print(name, zlib.crc32(repr(results).encode()))
for shift in (operator.lshift, operator.rshift):
    print(zlib.crc32(repr([shift(a, n) for a in edges for n in (0, 1, 63, 64, 65, 66, 67, 95, 96, 127, 128)]).encode()))
for number in edges:
    for order in ("big", "little"):
        assert int.from_bytes(abs(number).to_bytes((number.bit_length() + 7) // 8, order), order) == abs(number)

long = [sign * (7**digits + 1) for digits in (46, 70, 300) for sign in (1, -1)]
for operation in (operator.mod, operator.and_, math.gcd):
    print(zlib.crc32(repr([(operation(a, b), operation(b, a)) for a in long for b in edges if b]).encode()))
print(zlib.crc32(repr([pow(a, 65537, b) for a in edges + long for b in edges if b]).encode()))
print([number.as_integer_ratio() for number in (0.0, -0.0, -0.75, 5e-324, 2.0**62, -(2.0**63), 1e300, 0.1, 3 * 2.0**-63)])
