import atexit

from support import raises


def dropped():
    print("never")


assert atexit.register(dropped) is dropped
atexit.register(print, "registered first", end=".\n")
atexit.register(dropped)
atexit.register(print, "registered last")
atexit.unregister(dropped)
with raises(TypeError, "the first argument must be callable"):
    atexit.register(1)
