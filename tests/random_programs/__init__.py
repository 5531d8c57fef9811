"""Seeded random programs, which must do the same in the interpreter, in machine code and on CPython."""
