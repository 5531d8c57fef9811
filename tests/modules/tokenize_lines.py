"""Tokens and their errors, as the tokenize module shows them."""

import io
import tokenize

for source in [
    "",
    "é = 1  # note",
    "# only\n\n  \n# more",
    "if a:\r\n\tb = (1,\r\n  2)  # c\r\n\r\nd\r\n",
    "if a:\n  if b:\n    c",
    "s = '''é\né''' + \\\n  0_1 <> $",
    'f"a{{b}}{c!r:>{d}}\\N{BULLET}é" t"""\n{e=}\n"""',
    "a = (1,\n",
    "a = '''\n",
    "if a:\n    b\n  c\n",
    "a \\ b\n",
    "a)]\n",
    "a\0\n",
]:
    for extra in True, False:
        readline = io.StringIO(source, newline="").readline
        try:
            for token in tokenize._generate_tokens_from_c_tokenizer(readline, extra_tokens=extra):
                print(ascii(token))
        except (SyntaxError, tokenize.TokenError) as error:
            print(ascii(error))

latin1 = io.BytesIO(b"# coding: latin-1\n'\xe9'\n")
assert [token.string for token in tokenize.tokenize(latin1.readline)][3] == "'é'"

lines = iter(["a\n", "b\n", "c\n"])
assert next(tokenize.generate_tokens(lines.__next__)).string == "a"
assert next(lines) == "b\n"
