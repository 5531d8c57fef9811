"""Targets, unpacking, displays and the order of evaluation."""

from support import raises

log = []


def seen(value):
    log.append(value)
    return value


def took(*expected):
    assert log == list(expected), log
    log.clear()


def permute(a, b, c, d):
    a, b = b, a
    b, c, d = d, b, c
    a, a = c, a
    return a, b, c, d


assert permute(1, 2, 3, 4) == (2, 4, 1, 3)

first, *middle, (left, [right]) = whole = 1, 2, 3, (4, [5])
assert (first, middle, left, right, len(whole)) == (1, [2, 3], 4, 5, 4)
with raises(ValueError, "not enough values to unpack (expected at least 2, got 1)"):
    first, *middle, right = [1]
with raises(ValueError, "too many values to unpack (expected 2, got 3)"):
    left, right = [1, 2, 3]

table = {}
table[seen("a")] = table[seen("b")] = seen(1)
table[seen("a")] += seen(2)
took(1, "a", "b", "a", 2)
assert table == {"a": 3, "b": 1}

items = list(range(6))
items[seen(1) : seen(3)] += [seen(9)]
items[::2] = "abcd"
del items[0], items[-2:]
took(1, 3, 9)
assert items == [1, "b", 9, "c"]

assert {seen(1): seen(2), **{seen(3): seen(4)}, seen(1): seen(5)} == {1: 5, 3: 4}
took(1, 2, 3, 4, 1, 5)
assert (seen(1) < seen(2) < seen(0) < seen(9)) is False
took(1, 2, 0)
assert (seen(0) or seen("") or seen(3) and seen(None) and seen(5)) is None
took(0, "", 3, None)
assert [*"ab", 1, *()] == ["a", "b", 1]
assert {*"aa", 1} == {"a", 1}

many = ", ".join(f"seen({i})" for i in range(40))
assert eval(f"({many})") == tuple(range(40))
took(*range(40))
assert eval("{" + ", ".join(f"{i}: -{i}" for i in range(40)) + "}") == {i: -i for i in range(40)}


def arguments(*args, **kwargs):
    return args, kwargs


assert arguments(1, *[2], 3, a=4, **{"b": 5}, c=6) == ((1, 2, 3), {"a": 4, "b": 5, "c": 6})
with raises(TypeError, "__main__.arguments() got multiple values for keyword argument 'a'"):
    arguments(a=1, **{"a": 2})

# The compiler evaluates the first form and the interpreter the second.
OPERANDS = ["0", "7", "-3", "True", "2**70", "0.5", "-0.0", "1e308", "2j", "'ab'", "b'c'", "(1, 2)"]
for operator in ["+", "-", "*", "/", "//", "%", "&", "|", "^", ">>", "**", "<<"]:
    for x in OPERANDS:
        for y in OPERANDS:
            if operator in ("**", "<<") and y == "2**70":
                continue
            outcomes = []
            for source in f"({x}) {operator} ({y})", f"[{x}][0] {operator} [{y}][0]":
                try:
                    outcomes.append(repr(eval(source)))
                except (TypeError, ValueError, ArithmeticError) as error:
                    outcomes.append(type(error))
            assert outcomes[0] == outcomes[1], (x, operator, y, outcomes)
assert repr((0, 0.0, -0.0, False, 0j, (0,), (0.0,))) == "(0, 0.0, -0.0, False, 0j, (0,), (0.0,))"
assert "%s|%5r|%-4.2s|%%" % (first, "a", "xyz") == "1|  'a'|xy  |%"


def decorator(name):
    log.append(name)
    return lambda f: seen(name.upper()) and f


@decorator("outer")
@decorator("inner")
def decorated(a=seen("default"), *, b=seen("keyword")):
    return a, b


took("outer", "inner", "default", "keyword", "INNER", "OUTER")
assert decorated() == ("default", "keyword")
