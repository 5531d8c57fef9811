# gorgon only: CPython overflows its C stack.
from support import raises

looped = property()
looped.__init__(looped)
with raises(RecursionError):
    looped.__isabstractmethod__
