"""The scopes that _symtable reports."""

import _symtable

SOURCE = """
import os.path as p
def outer(a, *b: int, c=1):
    global g
    unused: list = [a + i for i in b]
    class C[T](a):
        field: T
        def method(self):
            nonlocal c
            c = g = super().method(lambda: a)
type Alias[U: int = str] = list[U]
"""


def show(entry, depth):
    print("  " * depth, entry.name, entry.type, entry.lineno, bool(entry.nested), entry.varnames, sorted(entry.symbols.items()))
    for child in entry.children:
        show(child, depth + 1)


show(_symtable.symtable(SOURCE, "file", "exec"), 0)
