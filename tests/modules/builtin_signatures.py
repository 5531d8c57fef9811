# gorgon only
"""A built-in's signature is read on first use, so one that does not fit its Go function would fail only then."""
import importlib
import sys
import types

checked = 0
for name in sys.builtin_module_names:
    for value in vars(importlib.import_module(name)).values():
        if isinstance(value, types.BuiltinFunctionType) and value.__text_signature__ is not None:
            assert value.__text_signature__.startswith("("), value
            checked += 1
assert checked > 500, checked
