"""Describe what CPython's parser makes of each case, as describe_test.go does."""

import ast
import json
import struct
import sys
import warnings

MODES = ["exec", "eval", "single", "func_type"]


def quote(text):
    data = text if isinstance(text, bytes) else text.encode("utf-8", "surrogatepass")
    plain = (chr(b) if 32 <= b < 127 and b != 37 else f"%{b:02x}" for b in data)
    return "'" + "".join(plain) + "'"


def dump(node):
    match node:
        case ast.AST():
            span = [str(getattr(node, name)) for name in node._attributes]
            fields = [dump(getattr(node, name)) for name in node._fields]
            return f"{type(node).__name__}({' '.join(span + fields)})"
        case list():
            return f"[{' '.join(map(dump, node))}]"
        case str():
            return quote(node)
        case bytes():
            return "b" + quote(node)
        case float():
            return "f" + struct.pack(">d", node).hex()
        case complex():
            return "j" + dump(node.imag)
    return repr(node)


def describe(case):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("error" if case["Strict"] else "always")
        try:
            flags = case["Flags"] | ast.PyCF_ONLY_AST
            result = dump(compile(case["Source"], "<case>", MODES[case["Mode"]], flags))
        except SyntaxError as e:
            where = f"{e.lineno}:{e.offset}-{e.end_lineno}:{e.end_offset}"
            return f"{type(e).__name__} {where} {quote(e.msg)} {quote(e.text or '')}"
        except (ValueError, MemoryError) as e:
            return type(e).__name__
    return result + "".join(f" line {w.lineno}: {w.message}" for w in caught)


sys.setrecursionlimit(20000)
json.dump([describe(case) for case in json.load(sys.stdin)], sys.stdout)
