"""Reads (source, code) pairs and prints how each code differs from CPython's own."""

import dis
import marshal
import sys
from types import CodeType

FIELDS = "qualname flags firstlineno argcount posonlyargcount kwonlyargcount stacksize names varnames cellvars freevars"
# CPython misses some loads that could borrow.
OWNING = {
    dis.opmap["LOAD_FAST_BORROW"]: dis.opmap["LOAD_FAST"],
    dis.opmap["LOAD_FAST_BORROW_LOAD_FAST_BORROW"]: dis.opmap["LOAD_FAST_LOAD_FAST"],
}
# These cannot raise, and CPython leaves some of them outside their protected region.
HARMLESS = {dis.opmap[name] for name in ("CACHE", "NOP", "NOT_TAKEN", "EXTENDED_ARG")} | set(dis.hasjump)


def describe(code):
    facts = {name: getattr(code, "co_" + name) for name in FIELDS.split()}
    ops = code.co_code[::2]
    facts["instructions"] = [OWNING.get(op, op) for op in ops], code.co_code[1::2]
    facts["positions"] = list(code.co_positions())
    facts["constants"] = [
        value if isinstance(value, frozenset) else repr(value)
        for value in code.co_consts
        if not isinstance(value, CodeType)
    ]
    facts["handlers"] = {
        offset: (entry.target, entry.depth, entry.lasti)
        for entry in dis.Bytecode(code).exception_entries
        for offset in range(entry.start, entry.end, 2)
        if ops[offset // 2] not in HARMLESS
    }
    return facts


def children(code):
    return [value for value in code.co_consts if isinstance(value, CodeType)]


def compare(ours, theirs):
    expected = describe(theirs)
    for name, fact in describe(ours).items():
        if fact != expected[name]:
            print(f"{ours.co_filename}:{ours.co_firstlineno}: {ours.co_qualname} differs in {name}")
    for pair in zip(children(ours), children(theirs), strict=True):
        compare(*pair)


for source, mode, optimize, code in marshal.load(sys.stdin.buffer):
    compare(code, compile(source, code.co_filename, mode, optimize=optimize, dont_inherit=True))
