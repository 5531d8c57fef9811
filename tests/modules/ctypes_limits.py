# gorgon only
import ctypes

from support import raises

with raises(OSError, "libc.so.6: Gorgon cannot load C libraries"):
    ctypes.CDLL("libc.so.6")
with raises(ValueError, "0x10 is not the address of a live ctypes object"):
    ctypes.string_at(16)
with raises(ValueError, "memory access out of bounds"):
    ctypes.pointer(ctypes.c_int())[1]
with raises(AttributeError):
    ctypes.CDLL(None).getpid
assert not hasattr(ctypes, "pythonapi")

null = ctypes.CFUNCTYPE(None)()
assert not null and ctypes.CFUNCTYPE(None)(print)
with raises(ValueError, "NULL function pointer call"):
    null()
