"""Encodings, warnings and syntax errors, as compile() reports them."""

import codeop
import traceback
import warnings

from support import raises

for data in [
    "'é'".encode(),
    "\ufeff'é'\r\n".encode(),
    b"# coding: latin-1\n'\xe9'",
    b"#!python\r# vim: fileencoding=cp437\r'\x82'",
    memoryview("'é'".encode()),
    "# coding: ascii\n'é'",
]:
    assert eval(data) == "é"
assert eval("ﬁ", {"fi": 1}) == 1

for source in [
    b"'\xe9'",
    b"# coding: nonesuch\n",
    b"\xef\xbb\xbf# coding: latin-1\n",
    "a\0",
    "é = [1 2]",
    "if a:\n\tb\n        c",
    "whille True:\n    pass",
    "def f():\n    await g()",
]:
    try:
        compile(source, "<text>", "exec")
    except SyntaxError as error:
        print(ascii((error.msg, error.lineno, error.offset, error.end_offset, error.text)))
        print(ascii(traceback.format_exception_only(error)[-1]))
    else:
        raise AssertionError(source)

with raises(UnicodeEncodeError):
    compile("'\ud800'", "<text>", "exec")
with raises(MemoryError):
    compile("-" * 100_000 + "1", "<text>", "eval")

with warnings.catch_warnings(record=True, action="always") as caught:
    compile("\n'\\d'", "<text>", "exec")
assert [(w.category, w.filename, w.lineno) for w in caught] == [(SyntaxWarning, "<text>", 2)]
with warnings.catch_warnings(action="error"), raises(SyntaxError):
    compile("1if a else 2", "<text>", "exec")

assert codeop.compile_command("if a:\n    b") is None
assert codeop.compile_command("if a:\n    b\n") is not None
