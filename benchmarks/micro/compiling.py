"""Compiling source, storing code, and importing."""
import ast
import importlib
import importlib.util
import inspect
import marshal
import re
import sys
import textwrap

from harness import N

module = inspect.getsource(textwrap)
statements = "".join(f"total = weights[{i}] * scale(item.price, tax=0.{i}) + total\n" for i in range(N))
table = repr([{"id": i, "name": f"row {i}"} for i in range(N)])
code = compile(module, "textwrap.py", "exec")
stored = marshal.dumps(code)
tree = ast.parse(module)


def import_loaded() -> str:
    from os.path import sep
    return sep


def import_afresh(name: str) -> str:
    sys.modules.pop(name, None)
    return importlib.import_module(name).__name__


def import_missing() -> bool:
    try:
        importlib.import_module("no_such_module")
    except ImportError:
        return False
    return True


def compile_pattern() -> int:
    re.purge()
    return re.compile(r"(?P<key>[\w.-]+)\s*[:=]\s*(\d{1,3}(?:,\d{3})*|'[^']*')").groups


compile(module, "textwrap.py", "exec")
compile(statements, "statements.py", "exec")
compile(table, "table.py", "eval")
compile(tree, "textwrap.py", "exec")
ast.parse(module)
ast.literal_eval(table)
eval("1 + len('abc')")
exec("def double(x): return 2 * x\ndouble(2)", {})
bool(marshal.dumps(code))
marshal.loads(stored)
exec(marshal.loads(stored), {"__name__": "copy"})
compile_pattern()
import_loaded()
import_afresh("colorsys")
import_afresh("argparse")
import_missing()
bool(importlib.util.find_spec("wave"))
