# gorgon only: where the limits lie is not promised
"""Source and JSON of any depth give a result or a Python error."""

import ast
import json

DEPTH = 60_000
LIMITS = (RecursionError, MemoryError, SyntaxError)


def overflows(function, *args):
    try:
        function(*args)
    except LIMITS:
        return True
    return False


PREFIXES = ["-", "not ", "lambda: ", "a if b else ", "a ** ", "(", "[a for a in ", "f'{", "lambda a=", "await "]
SUFFIXES = [" + a", ".a", "()", "[a]", " @ a"]
for expression in [p * DEPTH + "a" for p in PREFIXES] + ["a" + s * DEPTH for s in SUFFIXES]:
    for template in "{}", "from __future__ import annotations\nx: {}":
        assert overflows(compile, template.format(expression), "<deep>", "exec"), expression[:20]
    assert overflows(ast.parse, expression), expression[:20]
    assert overflows(compile, expression + " $", "<deep>", "exec")

assert overflows(compile, "".join(" " * i + "if a:\n" for i in range(200)), "<deep>", "exec")
assert overflows(compile, "if a: b\n" + "elif a: b\n" * DEPTH, "<deep>", "exec")
assert overflows(compile, "match a:\n case " + "a." * DEPTH + "a: pass", "<deep>", "exec")

# Breadth is not depth.
for separator in ", ", " or ", " < ", "; ":
    assert not overflows(compile, separator.join(["a - 1"] * 10_000), "<wide>", "exec")
try:
    compile("[" + "a - 1, " * 10_000 + "a a]", "<wide>", "exec")
except SyntaxError as error:
    assert error.msg == "invalid syntax. Perhaps you forgot a comma?"
else:
    raise AssertionError

node, constant, document = ast.Name("a", lineno=1, col_offset=0), (), []
for _ in range(DEPTH):
    node, constant, document = ast.Starred(node, lineno=1, col_offset=0), (constant,), [{"a": document}]
assert overflows(compile, ast.Expression(node), "<deep>", "eval")
assert overflows(compile, ast.Expression(ast.Constant(constant, lineno=1, col_offset=0)), "<deep>", "eval")
assert overflows(json.dumps, document)
assert overflows(json.JSONEncoder(default=lambda _: object()).encode, object())
assert overflows(json.loads, '[{"a":' * DEPTH)
