"""Code objects."""

import marshal
from types import CodeType, FunctionType

from support import raises


def outer(free):
    def sample(a, /, b, *rest, c=3, **named):
        """Doc."""
        for item in rest:
            if item:
                a += free
        return lambda: (a, b)

    return sample


code = outer(1).__code__
for name in sorted(dir(code)):
    if name.startswith("co_") and name not in ("co_lnotab", "co_consts") and not callable(getattr(code, name)):
        print(name, getattr(code, name))
print(list(code.co_lines()), list(code.co_positions()), list(code.co_branches()))
assert repr(code) == f'<code object sample at {id(code):#x}, file "{__file__}", line 10>'
assert [code._varname_from_oparg(i) for i in range(7)] == ["a", "b", "c", "rest", "named", "item", "free"]

PARAMETERS = """argcount posonlyargcount kwonlyargcount nlocals stacksize flags code consts names varnames
    filename name qualname firstlineno linetable exceptiontable freevars cellvars"""
rebuilt = CodeType(*[getattr(code, "co_" + name) for name in PARAMETERS.split()])
for copy in rebuilt, code.replace(), code.replace(co_filename="elsewhere"), marshal.loads(marshal.dumps(code)):
    assert copy == code and copy is not code and hash(copy) == hash(code)
assert code.replace(co_name="other") != code != code.replace(co_firstlineno=1)

constant = (lambda: 1000).__code__
assert FunctionType(constant.replace(co_consts=("changed",)), {})() == "changed"
for a, b in (1, 1.0), (0.0, -0.0), ((0,), (False,)), ([], []):
    assert constant.replace(co_consts=(a,)) != constant.replace(co_consts=(b,))

with raises(ValueError, "code: co_nlocals != len(co_varnames)"):
    code.replace(co_nlocals=1)
with raises(ValueError, "code: co_varnames is too small"):
    constant.replace(co_argcount=1)
with raises(ValueError, "code: co_code is malformed"):
    code.replace(co_code=b"x")
with raises(ValueError, "co_stacksize must be a positive integer"):
    code.replace(co_stacksize=-1)
with raises(TypeError, "replace() argument 'co_name' must be str, not int"):
    code.replace(co_name=1)
