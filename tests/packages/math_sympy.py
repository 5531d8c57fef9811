"""sympy's algebra and calculus, and networkx's graphs."""

import networkx
from sympy import Matrix, Rational, cos, exp, factor, factorint, integrate, limit, oo, pi, simplify, sin, solve, sqrt
from sympy.abc import x, y

assert integrate(exp(-(x**2)), (x, -oo, oo)) == sqrt(pi)
assert simplify(sin(x) ** 2 + cos(x) ** 2) == 1
assert factor(((x + y + 1) ** 8).expand()) == (x + y + 1) ** 8
assert solve(x**2 - 2) == [-sqrt(2), sqrt(2)]
assert limit(sin(x) / x, x, 0) == 1
assert Matrix(4, 4, lambda i, j: Rational(1, i + j + 1)).det() == Rational(1, 6048000)
assert factorint(2**67 - 1) == {193707721: 1, 761838257287: 1}
assert str(pi.evalf(30)) == "3.14159265358979323846264338328"

assert networkx.diameter(networkx.grid_2d_graph(20, 20)) == 38
assert networkx.is_isomorphic(networkx.petersen_graph(), networkx.kneser_graph(5, 2))
print("ok")
