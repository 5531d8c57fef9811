"""Random loops on 64-bit ints, longer ints and complex numbers, whose operands change once they are hot."""
import random
import sys
import zlib

MASK = (1 << 64) - 1
INF, NAN = float("inf"), float("nan")
rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 0)

UNSIGNED = [
    "({} * 0x9E3779B97F4A7C15 + {}) & MASK", "{} ^ {}", "{} | {}", "{} & {}", "{} >> 29", "{} >> 1", "{} >> (i & 63)",
    "({0} ^ {0} >> 31) * 0xBF58476D1CE4E5B9 & MASK", "rotate({}, 17)", "({} - {}) % (1 << 64)", "{} % 1000003", "{} % 1024",
    "{} % ({} | 1)", "{} & 0xFFFF", "{0} if {0} < {1} else {1}", "{0} if {0} >= 1 << 63 else {1}", "{} or 7", "{} & 1 << 63",
    "{0} if {0} != {1} else 0", "int(float({} >> 20))", "[{}][0]", "({} + 1) & MASK",
    "({} | -1) & MASK & {}", "({} ^ -3) & MASK & MASK - 2", "(({} + -5) & MASK) % (MASK - 4)", "{} & 0xFFFFFFFFFFFFFFFF if i != -1 else 0",
    "{} % 0xFFFFFFFFFFFFFFFE + (i & -2) * 0",
]
SHORT = ["{} + {}", "{} - {}", "{} * {} % (7 ** 90)", "{} // ({} | 1)", "{} % ({} | 1)", "-{} >> 3", "gcd({}, {})", "{} ^ {}"]
COMPLEX = [
    "{} + {}", "{} - {}", "{} * {}", "{} * 0.5", "2 * {}", "{} / 4", "1 - {}", "{} - 0.0", "i + {}", "{} / ({} + 3)",
    "complex({}.imag, {}.real)", "{0} if abs({0}) < 9 else complex(i, -0.0)", "[{}][0]",
]
SOURCE = """
def run(a, b, c):
    seen = []
    for i in range(40):
        {} = {}
        if i % 3:
            {} = {}
        {} = {}
        if i % 16 == 15:
            seen.append(a)
    return seen, a, b, c
"""


def rotate(x, k):
    return (x << k | x >> 64 - k) & MASK


def expression(forms, depth):
    if depth == 0:
        return rng.choice("abc")
    return "(" + rng.choice(forms).format(*(expression(forms, rng.randrange(depth)) for _ in range(2))) + ")"


def outcome(run, args):
    try:
        return repr(run(*args))
    except (ArithmeticError, TypeError, AttributeError) as error:
        return repr(error)


def check(forms, usual, odd):
    from math import gcd

    for _ in range(25):
        scope = {"MASK": MASK, "rotate": rotate, "gcd": gcd}
        exec(SOURCE.format(*(part for _ in range(3) for part in (rng.choice("abc"), expression(forms, 2)))), scope)
        results = []
        for turn in range(30):
            args = [rng.choice(odd) if turn > 10 and rng.random() < 0.15 else usual() for _ in range(3)]
            results.append(outcome(scope["run"], args))
        print(zlib.crc32(repr(results).encode()))


check(UNSIGNED, lambda: rng.getrandbits(rng.choice([8, 62, 63, 64, 64])), [0, -1, -(1 << 63), 1 << 64, MASK, 3**50, True, 1.5])
check(SHORT, lambda: rng.getrandbits(rng.randrange(300)) * rng.choice([1, -1]), [0, -(1 << 63), 1 << 63, 1 << 64, 9**900, True])
check([*SHORT[:2], "{} * 7", "{} // 3", "{} >> 2", "{} ^ {}", "[{}][0]"], lambda: rng.getrandbits(rng.randrange(4000, 5000)), [0, -(5**1900), 1 << 4500])
check(COMPLEX, lambda: complex(rng.uniform(-1, 1), rng.uniform(-1, 1)),
      [0j, complex(-0.0, -0.0), complex(INF, NAN), complex(1e308, 1e308), complex(5e-324, 1e-310), 2.0, 0.5, None])


def masks_with_the_bits_of_small_ints(x, i):
    return i - -1, i & -256, x & 0xFFFFFFFFFFFFFFFF, x & 0xFFFFFFFFFFFFFF00, x % 0xFFFFFFFFFFFFFF00, (x | -1) & MASK & MASK


print({masks_with_the_bits_of_small_ints(MASK - 300, 1) for _ in range(20000)})
