import cmath
import math
from fractions import Fraction

from outcomes import outcome, show

SPECIAL = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan]
UNARY = """sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
erf erfc gamma lgamma degrees radians fabs floor ceil trunc ulp"""


def rounded(name, *args):
    return f"{getattr(math, name)(*args):.12g}"


for name in UNARY.split():
    print(name, [outcome(rounded, name, x) for x in [*SPECIAL, 0.3, -2.5, 1000]])
for name in "pow atan2 fmod remainder copysign hypot nextafter".split():
    print(name, [outcome(rounded, name, x, y) for x in [*SPECIAL, 7.5] for y in [*SPECIAL, -2]])
for n in 0, 1, 20, 21, 66, 67, 68, 200:
    print(math.factorial(n), [(math.comb(n, k), math.perm(n, k)) for k in (0, 1, n // 2, n, n + 1)])
for n in 0, 15, 16, 2**60 - 1, 2**61 - 1, 2**61, 10**40 - 1:
    print(math.isqrt(n), math.gcd(n, -(2**61)), math.lcm(n, -(2**61), 6))

assert math.log10(10**1000) == 1000
assert math.log2(2**5000) == 5000
assert math.fsum([1e100, 1.0, -1e100, 1e-100]) == 1.0
assert math.fsum([2.0**53, 1.0, 2.0**-100]) == 2.0**53 + 2
assert math.sumprod([0.1] * 10, [1] * 10) == 1.0
assert math.sumprod([1, Fraction(1, 3)], [2, 3]) == 3
assert math.prod(range(1, 30)) == math.factorial(29)
assert math.dist((1, 2), [4, 6]) == 5
assert math.nextafter(-5e-324, 1, steps=3) == 1e-323
assert cmath.sqrt(-4) == 2j
assert cmath.isclose(cmath.exp(cmath.pi * 1j), -1)

show(
    r"""
sqrt(-1)
log(0)
log(0.)
log(-1.)
log(-2**99)
log(2,1)
log()
log(1,2,3)
log2(0.)
log10(-1)
log1p(-1)
acos(2)
asin(2)
acosh(0)
atanh(1)
sin(inf)
cos(inf)
tan(inf)
gamma(0)
gamma(-inf)
lgamma(0)
gamma(999)
exp(999)
fmod(1,0)
remainder(1,0)
math.pow(0,-1)
math.pow(9,999)
ldexp(1,1.)
ldexp(1,9999)
fma(inf,0,1)
fma(1e300,1e300,1)
fsum([inf,-inf])
fsum([1e308,1e308])
factorial(-1)
factorial(2**70)
isqrt(-1)
comb(-1,1)
comb(1,-1)
comb(2**99,2**70)
perm(2**99,2**70)
perm(-1,1)
perm(1,-1)
trunc('')
floor('')
dist([1],[])
sumprod([1],[])
isclose(1,1,rel_tol=-1)
nextafter(1,2,steps=-1)
hypot('')
cmath.log(0)
cmath.log(2,1)
cmath.exp(999)
cmath.sqrt('')
cmath.polar(1.7e308+1.7e308j)
cmath.log(1,0)
cmath.isclose(1,1,rel_tol=-1)
""",
    math=math,
    cmath=cmath,
    **vars(math),
)
