"""math and random."""
import math
import random
from fractions import Fraction
from typing import Any

from harness import N

x, n = 1.2345, 123456
floats = [i / 7 for i in range(N)]
rng = random.Random(1)


def draw(method: Any, *args: object) -> bool:
    return method(*args) is None


math.sqrt(x)
math.sin(x)
math.exp(x)
math.log(x)
math.atan2(x, 2)
math.pow(x, 2.5)
math.floor(x)
math.hypot(x, 2)
math.isclose(x, 1.2)
math.gcd(n, 7890)
math.isqrt(n)
math.comb(N, N // 3)
math.factorial(N // 2)
math.fsum(floats)
math.prod(floats)
math.dist(floats, floats)
math.sumprod(floats, floats)
Fraction(n, 7) + Fraction(3, 11)
rng.random() < 1
rng.getrandbits(32) < 0
rng.randrange(n) < 0
draw(rng.choice, floats)
draw(rng.shuffle, floats[:])
draw(rng.gauss)
draw(rng.randbytes, N)
random.Random(n).random()
