"""The built-in functions that are not about iteration."""

import io

from support import raises

assert (bin(-5), oct(8), hex(-(1 << 70))) == ("-0b101", "0o10", "-0x400000000000000000")
assert (chr(0x20AC), ord("\u20ac"), ord(b"a"), ascii("\xe9")) == ("\u20ac", 0x20AC, 97, r"'\xe9'")
assert (divmod(-7, 2), pow(3, 4, 5), round(2.5), round(1234, -2)) == ((-4, 1), 1, 2, 1200)
with raises(ValueError, "chr() arg not in range(0x110000)"):
    chr(1 << 80)
with raises(TypeError, "ord() expected a character, but string of length 2 found"):
    ord("ab")
with raises(TypeError, "attribute name must be string, not 'int'"):
    getattr(1, 2, 3)
with raises(TypeError, "len() takes exactly one argument (2 given)"):
    len(1, 2)

out = io.StringIO()
print(1, "a", None, sep="-", end="!", file=out)
assert out.getvalue() == "1-a-None!"
with raises(TypeError, "sep must be None or a string, not int"):
    print(sep=1)

namespace = {}
exec("x = 2\ndef f(): return x * 3", namespace)
assert eval(" f() + y", namespace, {"y": 1}) == 7 and "__builtins__" in namespace
assert eval(compile(b"1 + 1", "<test>", "eval")) == 2
with raises(TypeError, "eval() arg 1 must be a string, bytes or code object"):
    eval(1)
with raises(NameError, "name 'len' is not defined"):
    eval("len", {"__builtins__": {}})


def counter():
    n = 0

    def bump():
        nonlocal n
        n += 1

    exec(bump.__code__, {}, closure=bump.__closure__)
    with raises(TypeError, "code object requires a closure of exactly length 1"):
        exec(bump.__code__)
    return n, dir(), vars() == locals()


assert counter() == (1, ["bump", "n"], True)


async def nothing():
    return
    yield


with raises(StopIteration, "default"):
    anext(aiter(nothing()), "default").send(None)
assert next(iter(()), 5) == 5
