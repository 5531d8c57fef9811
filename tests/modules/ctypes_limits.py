# gorgon only
import ctypes
import multiprocessing

from support import raises

with raises(OSError, "libc.so.6: Gorgon cannot load C libraries"):
    ctypes.CDLL("libc.so.6")
with raises(ValueError, "0x10 is not the address of a live ctypes object"):
    ctypes.string_at(16)
with raises(ValueError, "memory access out of bounds"):
    ctypes.pointer(ctypes.c_int())[1]

assert multiprocessing.get_all_start_methods() == ["spawn"]
with raises(ValueError, "the 'fork' start method is not available in Gorgon; use 'spawn'"):
    multiprocessing.set_start_method("fork")
