"""A sheet of exercises for SymPy: calculus, polynomials, equations and matrices."""
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import sympy as sp

SHEETS = 4

x, y = sp.symbols("x y")


def work(n: int) -> int:
    answers = [
        sp.factor(sp.expand((x + n * y + 1) ** 4 * (x - y) ** 2)),
        sp.diff(sp.sin(n * x) * sp.exp(x**2) / (1 + x), x, 3),
        sp.integrate(x**n * sp.cos(x), x),
        sp.apart((x**2 + n) / ((x + 1) * (x - 2) * (x + n + 1)), x),
        sp.series(sp.exp(sp.sin(n * x)), x, 0, 5),
        sp.limit((1 + n / x) ** x, x, sp.oo),
        sp.solve([x**2 + y - n - 4, x - y + 2], [x, y]),
        sp.simplify((sp.sin(x) ** 2 + sp.cos(x) ** 2) * (x**2 - n**2) / (x - n)),
        sp.Matrix(4, 4, lambda i, j: x if i == j else i + n * j).charpoly(y).as_expr(),
        sp.N(sp.sqrt(n + 1) * sp.pi, 60),
    ]
    return zlib.crc32(str(answers).encode())


with ThreadPoolExecutor(int(sys.argv[1])) as pool:
    print("sympy_algebra", *(f"{crc:08x}" for crc in pool.map(work, range(1, SHEETS + 1))))
