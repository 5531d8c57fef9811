"""The ast classes, and trees on their way to and from the compiler."""

import ast
import copy
import warnings

from support import raises


def classes(base):
    for cls in base.__subclasses__():
        if not cls.__doc__.startswith("Deprecated"):
            yield cls
            yield from classes(cls)


for cls in classes(ast.AST):
    print(cls, cls.__doc__, cls._fields, cls._attributes, getattr(cls, "_field_types", None))
    print([name for name in cls._fields + cls._attributes if hasattr(cls, name)])

SOURCE = """
def area[T](side: T, /, *more, scale=2) -> T:
    "Doc."
    match more:
        case [-1, {"k": None, **rest}] | [*rest] if __debug__:
            return f"{side ** scale!r:>4}" + "%s" % (rest,)
"""
tree = ast.parse(SOURCE)
print(ast.dump(tree, include_attributes=True), tree)
print(ast.dump(ast.parse(SOURCE, optimize=2)))
assert ast.compare(ast.parse(ast.unparse(tree)), tree)
assert ast.compare(copy.deepcopy(tree), tree, compare_attributes=True)
assert ast.compare(compile(tree, "", "exec", ast.PyCF_ONLY_AST), tree, compare_attributes=True)
namespace = {}
exec(compile(tree, "<tree>", "exec"), namespace)
assert namespace["area"](3) == "   9[]"

name = ast.Name("x")
assert isinstance(name.ctx, ast.Load) and ast.List().elts == [] and ast.Return().value is None
assert copy.replace(name, id="y").id == "y"
with raises(TypeError, "Name constructor takes at most 2 positional arguments"):
    ast.Name(1, 2, 3)
with warnings.catch_warnings(action="error"), raises(DeprecationWarning):
    ast.Name()


def evaluate(node):
    return eval(compile(ast.fix_missing_locations(ast.Expression(node)), "<tree>", "eval"))


assert evaluate(ast.Constant((1, frozenset({2**70})))) == (1, {2**70})
for node in [
    ast.Constant([]),
    ast.Name("x", ast.Store()),
    ast.Name(1),
    ast.BoolOp(ast.And(), [name]),
    ast.BinOp(name, ast.And(), name),
    ast.BinOp(None, ast.Add(), name),
    ast.List([None]),
    ast.List((name,)),
    ast.Dict([name], []),
    ast.ListComp(name, []),
    ast.Pass(),
]:
    try:
        evaluate(node)
    except (TypeError, ValueError) as error:
        print(repr(error))
    else:
        raise AssertionError(node)

cycle = ast.UnaryOp(ast.Not(), name, lineno=1, col_offset=0)
cycle.operand = cycle
with raises(RecursionError):
    compile(ast.Expression(cycle), "<tree>", "eval")
with raises(TypeError, 'required field "lineno" missing from expr'):
    compile(ast.Expression(ast.Name("x")), "<tree>", "eval")
with raises(SyntaxError):
    ast.parse("(a := 1)", feature_version=(3, 7))
