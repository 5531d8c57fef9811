"""Closures, class bodies, comprehensions and private names."""

from support import raises

x = "global"


def counter():
    count = 0

    def through():
        def bump():
            nonlocal count
            count += 1
            return count

        return bump

    return through()


bump = counter()
assert (bump(), bump()) == (1, 2)


def unbound(assign):
    if assign:
        value = 1
        del value
    return value


for assign in True, False:
    with raises(UnboundLocalError, "cannot access local variable 'value' where it is not associated with a value"):
        unbound(assign)


def class_body():
    x = y = "function"

    class C:
        before = x
        x = "class"
        free = y
        inner = [(x, y) for _ in "1"]

        def method(self):
            return x

    return C


C = class_body()
assert (C.before, C.free, C.inner, C().method()) == ("global", "function", [("function", "function")], "function")


def comprehensions(x):
    late = [lambda: x for x in range(3)]
    pairs = {x: [x + y for y in range(x)] for x in range(3) if x}
    with raises(ZeroDivisionError):
        [1 / x for x in (1, 0)]
    total = 0
    sums = [total := total + n for m in range(4) for n in [m * 2]]
    return x, [f() for f in late], pairs, total, sums


assert comprehensions("kept") == ("kept", [2, 2, 2], {1: [1], 2: [2, 3]}, 12, [0, 2, 6, 12])
assert [x for x in range(2)] == [0, 1] and x == "global"
assert [leaked := n for n in range(2)] == [0, 1] and leaked == 1


def shadowed_then_free():
    z = "outer"

    def inner():
        return z, [lambda: z for z in "a"][0]()

    return inner()


assert shadowed_then_free() == ("outer", "a")


def rebound(any):
    return any(n for n in (0, 1)), all(n for n in (0, 1)), tuple(n for n in (0, 1))


assert rebound(any) == (True, False, (0, 1))
assert rebound(list)[0] == [0, 1]


class _Base:
    __secret = 1

    def reveal(self, __times=2):
        self.b = self.a = self.__secret * __times
        return self.a, __class__


class Derived(_Base):
    def reveal(self):
        def nested():
            pass

        return super().reveal(_Base__times=3), nested.__qualname__


assert _Base._Base__secret == 1
assert _Base.__static_attributes__ == ("a", "b")
assert Derived().reveal() == ((3, _Base), "Derived.reveal.<locals>.nested")
assert Derived.__firstlineno__ == _Base.__firstlineno__ + 8


def documented():
    """First.

    Second,
      indented.
    """


assert documented.__doc__ == "First.\n\nSecond,\n  indented.\n"

# More locals than the compiler follows from block to block.
names = [f"v{i}" for i in range(70)]
exec(f"def wide(flag):\n {' = '.join(names)} = 0\n if flag: del v69\n return v0 + v69")
assert globals()["wide"](False) == 0
with raises(UnboundLocalError):
    globals()["wide"](True)
