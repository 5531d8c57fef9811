"""Arithmetic around the limits of one and two machine words."""

import operator
import zlib

edges = [sign * (2**bits + offset) for bits in (0, 32, 61, 63, 64, 100, 127, 128) for offset in (-1, 0, 1) for sign in (1, -1)]
for name in "add sub mul and_ or_ xor floordiv mod".split():
    results = [getattr(operator, name)(a, b) for a in edges for b in edges if b]
    print(name, zlib.crc32(repr(results).encode()))
for shift in (operator.lshift, operator.rshift):
    print(zlib.crc32(repr([shift(a, n) for a in edges for n in (0, 1, 63, 64, 65, 128)]).encode()))
for number in edges:
    for order in ("big", "little"):
        assert int.from_bytes(abs(number).to_bytes((number.bit_length() + 7) // 8, order), order) == abs(number)
