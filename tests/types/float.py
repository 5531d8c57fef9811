import math
import operator

from outcomes import outcome, show

inf, nan = float("inf"), float("nan")
VALUES = [0.0, -0.0, 1.0, -2.5, 0.1, 1e-310, 1e300, 2.0**63, inf, -inf, nan, 3, -(2**63), 2**63 + 1, 10**400]

for function in operator.add, operator.mul, operator.truediv, divmod, operator.le, operator.eq:
    for a in VALUES[:11]:
        print([(outcome(function, a, b), outcome(function, b, a)) for b in VALUES])
for a in VALUES[:11]:
    print([outcome(function, a) for function in (int, round, float.hex, float.as_integer_ratio, float.is_integer)])
    print([outcome(pow, a, b) for b in (0, 2, -1, 3, inf, -inf, nan)], round(a, 1), f"{a:z010.2_f} {a:g} {a:%}")

assert hash(2.0**70) == hash(2**70)
assert nan in [nan]
assert float("nan") not in [nan]
assert float(nan) is nan


class F(float):
    pass


assert type(F.fromhex("0x1p3")) is type(F.from_number(1)) is F
assert type(+F(1)) is float

show(
    r"""
float([])
float(returning(__float__=1))
float(returning(__float__=F()))
sqrt(returning(__float__=1))
sqrt('')
float(1,2)
float(x=1)
float(b'x')
inf.as_integer_ratio()
nan.as_integer_ratio()
float.__getformat__('x')
float.__getformat__('double')
float.__getformat__(1)
float.fromhex(1)
float.from_number('1')
""",
    F=F,
    inf=inf,
    nan=nan,
    sqrt=math.sqrt,
)
