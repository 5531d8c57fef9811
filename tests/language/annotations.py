"""Deferred annotations."""

from support import raises


def function(a: Later, /, b: int = 1, *args: *tuple[str], c: "text", **kwargs: None) -> list[Later]:
    local: never_evaluated = a
    return local


with raises(NameError, "name 'Later' is not defined"):
    function.__annotations__
Later = float
assert list(function.__annotations__) == ["b", "a", "args", "c", "kwargs", "return"]
assert function.__annotations__["return"] == list[float]
assert function(1, c=2) == 1
with raises(NotImplementedError):
    function.__annotate__(3)


def make(flag):
    outer = "enclosing"

    class C:
        kind = "class"
        always: kind
        __private: outer = 1
        if flag:
            sometimes: int
        else:
            otherwise: str
        (not_simple): int = 2

        def method(self) -> kind:
            pass

    return C


assert make(True).__annotations__ == {"always": "class", "_C__private": "enclosing", "sometimes": int}
assert list(make(False).__annotations__) == ["always", "_C__private", "otherwise"]
assert make(True).method.__annotations__ == {"return": "class"}

early: int
assert globals()["__annotate__"](1) == {"early": int}
late: str
assert globals()["__annotate__"](1) == {"early": int, "late": str}

namespace = {}
exec("from __future__ import annotations\nx: a.b[1:2] | None\ndef f(y: (1, 'z')): pass", namespace)
assert namespace["__annotations__"] == {"x": "a.b[1:2] | None"}
assert namespace["f"].__annotations__ == {"y": "(1, 'z')"}
