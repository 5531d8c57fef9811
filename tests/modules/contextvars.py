import contextvars
from collections.abc import Mapping

from support import raises

var = contextvars.ContextVar("var")
with_default = contextvars.ContextVar("with_default", default=1)
assert var.name == "var" and var.get(5) == 5 and with_default.get() == 1 and with_default.get(2) == 2
assert repr(with_default).startswith("<ContextVar name='with_default' default=1 at 0x")
with raises(LookupError, repr(var)):
    var.get()
with raises(TypeError, "context variable name must be a str"):
    contextvars.ContextVar(1)

first = var.set("a")
with var.set("b") as second:
    assert (first.old_value, second.old_value, second.var) == (contextvars.Token.MISSING, "a", var)
    snapshot = contextvars.copy_context()
assert var.get() == "a" and snapshot[var] == "b"
with raises(RuntimeError, f"{second!r} has already been used once"):
    var.reset(second)
with raises(ValueError, f"{first!r} was created by a different ContextVar"):
    with_default.reset(first)
with raises(ValueError, f"{first!r} was created in a different Context"):
    snapshot.run(var.reset, first)
var.reset(first)
assert var.get(None) is None

assert isinstance(snapshot, Mapping) and dict(snapshot) == {var: "b"} and list(snapshot.values()) == ["b"]
assert snapshot == snapshot.copy() != contextvars.Context()
assert with_default not in snapshot and snapshot.get(with_default) is None
with raises(TypeError, "a ContextVar key was expected, got 1"):
    snapshot[1]
with raises(RuntimeError, f"cannot enter context: {snapshot!r} is already entered"):
    snapshot.run(snapshot.run, print)

# Copies are independent, however many variables they hold.
many = [contextvars.ContextVar(str(n)) for n in range(300)]
tokens = [each.set(n) for n, each in enumerate(many)]
full = contextvars.copy_context()
for token in tokens[::2]:
    token.var.reset(token)
assert [full[each] for each in many] == list(range(300))
assert sorted(contextvars.copy_context().values()) == list(range(1, 300, 2))
