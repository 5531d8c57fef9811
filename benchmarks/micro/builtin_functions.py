"""The functions in builtins."""
from harness import N

ints = [i * 7919 % 10007 + 1 for i in range(N)]
floats = [i / 7 for i in ints]
words = [str(i) for i in ints]
a, b = 3, -4

sum(ints)
sum(floats)
sum(i * i for i in ints)
min(ints)
max(words)
max(words, key=len)
max(a, b)
abs(b)
all(ints)
any(i < 0 for i in ints)
list(map(int, words))
list(map(str, ints))
list(map(lambda i: i + 1, ints))
list(filter(None, ints))
list(zip(ints, words))
list(enumerate(words))
list(reversed(ints))
[i + j for i, j in zip(ints, ints)]
next(iter(ints))
isinstance(a, (str, int))
issubclass(bool, int)
getattr(a, "absent", None)
hasattr(a, "real")
callable(a)
ord(chr(a + 70))
type(a)
eval("a + b * 2")
