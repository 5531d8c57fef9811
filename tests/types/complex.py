import math
import operator

from outcomes import outcome, show

PARTS = [0.0, -0.0, 1.5, -2.0, float("inf"), float("nan")]
NUMBERS = [complex(x, y) for x in PARTS for y in PARTS]

for function in operator.add, operator.sub, operator.mul, operator.truediv, operator.eq:
    for a in NUMBERS + PARTS:
        print([outcome(function, a, b) for b in NUMBERS + PARTS])
for z in NUMBERS:
    assert repr(complex(repr(z))) == repr(z)
    print(abs(z), -z, z.conjugate(), f"{z:>20.2f}", [outcome(pow, z, n) for n in (0, 2, -1)])

assert hash(3 + 0j) == hash(3)
assert complex(2**53) != 2**53 + 1


class C(complex):
    pass


show(
    r"""
complex([])
complex('1',1)
complex(1,'1')
complex(real='1')
complex(1j,1)
complex(1,1j)
complex(real=1j)
complex(returning(__complex__=1j),1)
complex(1,returning(__complex__=1j))
complex(returning(__complex__=1))
complex(returning(__complex__=C()))
complex('_')
complex.from_number('1')
complex(1,2,3)
complex(b'1')
""",
    C=C,
)

nan = float("nan")
differences = 1 - complex(1, nan), 1j - complex(nan, nan), complex(1, nan) - 1, 1j - nan, 0 - 0j, -0j - 0
print([(math.copysign(1, z.real), math.copysign(1, z.imag)) for z in differences])
