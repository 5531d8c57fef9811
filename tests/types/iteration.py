"""The built-ins that consume iterables."""

import itertools
from fractions import Fraction

from support import raises

assert list(enumerate("ab", 2**61 - 1)) == [(2**61 - 1, "a"), (2**61, "b")]
assert list(map(pow, [2, 3], [3, 2, 1])) == [8, 9]
assert list(filter(None, [0, 1, "", "a"])) == [1, "a"]
assert list(iter([3, 2, 1].pop, 3)) == [1, 2]
assert dict(zip("ab", range(5))) == {"a": 0, "b": 1}
with raises(ValueError, "zip() argument 3 is longer than arguments 1-2"):
    list(zip([], [], [1], strict=True))
with raises(ValueError, "map() argument 2 is shorter than argument 1"):
    list(map(max, [1], [], strict=True))

assert repr((max(1, 1.0), min(1.0, 1), max([], default=7), min("bac", key=lambda _: 0))) == "(1, 1.0, 7, 'b')"
assert max(-5, -2, -9) == -2 and min({3, -1, 2}) == -1
with raises(ValueError, "max() iterable argument is empty"):
    max([])

assert sum([0.1] * 10) == 1.0
assert sum([1.0, 1e100, True, -1e100]) == 2.0
assert sum([2**61 - 1] * 9) == 9 * (2**61 - 1)
assert sum([1, 0.5, 2j, 3]) == 4.5 + 2j
assert sum([1, Fraction(1, 2)]) == Fraction(3, 2)
assert repr(sum([-0.0], -0.0)) == "-0.0"
with raises(OverflowError):
    sum([1.0, 10**400])
with raises(TypeError, "sum() can't sum strings [use ''.join(seq) instead]"):
    sum([], "")

for pairs in (itertools.product("ab", "xyz"), itertools.product("ab", repeat=2), itertools.permutations("abc", 2)):
    print([a + b for a, b in pairs], list(pairs))
assert tuple(iter(range(10_000))) == tuple(n for n in range(10_000)) == tuple(list(map(int, range(10_000))))
