"""Small and big ints, and floats."""
from harness import N

small, word, wide, real = 123456, 0x9E3779B97F4A7C15, 3**70, 1234.5678
big, other = 7**N, 11 ** (N // 2)
digits = str(big)
raw = big.to_bytes(N)


def hash_words() -> int:
    state = 0xCBF29CE484222325
    for byte in b"the quick brown fox":
        state = (state ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return state


def shift_words() -> int:
    state = word
    for _ in range(10):
        state ^= state << 13 & 0xFFFFFFFFFFFFFFFF
        state ^= state >> 7
    return state


hash_words()
shift_words()
word + word
word * word % 1000000007
wide // word
big + other
big - 1
big * other
big // other
big % 1000003
big << 10
big & other
big < other
hash(big)
str(big)
int(digits)
hex(big)
big.to_bytes(N)
int.from_bytes(raw)
big.bit_count()
pow(3, small, 1000000007)
pow(word, word, wide)
small**2
divmod(small, 7)
small.bit_length()
small.to_bytes(4, "little")
str(small)
int("123456")
int("ff", 16)
int(real)
float("1234.5678")
repr(real)
round(real)
round(real, 2)
real**0.5
real % 7
real.is_integer()
complex(real, 1) * 2j
