"""Reads programs and prints one line for each, with its warnings and its error."""

import marshal
import sys
import warnings

for source in marshal.load(sys.stdin.buffer):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            compile(source, "<test>", "exec")
            outcome = "ok"
        except SyntaxError as e:
            outcome = f"{e.lineno}:{e.offset}-{e.end_lineno}:{e.end_offset} {e.msg}"
    print("".join(f"{w.lineno}: {w.message}; " for w in caught) + outcome)
