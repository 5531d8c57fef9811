"""The data half of ctypes: C's types in Python's memory, as multiprocessing shares them. It cannot call C."""

from _thread import _local

from . import _pointer
from ._array import Array
from ._data import addressof, alignment, resize, sizeof
from ._pointer import CFuncPtr, _Pointer, byref
from ._record import CField, Structure, Union
from ._simple import _SimpleCData

__all__ = [
    "Array",
    "CField",
    "CFuncPtr",
    "Structure",
    "Union",
    "_Pointer",
    "_SimpleCData",
    "addressof",
    "alignment",
    "byref",
    "resize",
    "sizeof",
]

__version__ = "1.1.0"

RTLD_LOCAL, RTLD_GLOBAL = 0, 0x100
FUNCFLAG_CDECL, FUNCFLAG_PYTHONAPI, FUNCFLAG_USE_ERRNO, FUNCFLAG_USE_LASTERROR = 1, 4, 8, 16
SIZEOF_TIME_T = 8

# ctypes wraps each of these in a function pointer.
_memmove_addr = _pointer.memmove
_memset_addr = _pointer.memset
_string_at_addr = _pointer.string_at
_wstring_at_addr = _pointer.wstring_at
_memoryview_at_addr = _pointer.memoryview_at
_cast_addr = _pointer.cast

_thread_state = _local()


class ArgumentError(Exception):
    pass


def buffer_info(obj_or_type: object, /) -> tuple[str, int, tuple[int]]:
    """Returns the format, dimensions and shape of an object's buffer, which is always plain bytes."""
    return "B", 1, (sizeof(obj_or_type),)


def dlopen(name: str | None, mode: int = RTLD_LOCAL, /) -> int:
    """Opens only the program itself, which has no symbols."""
    if name is not None:
        raise OSError(f"{name}: Gorgon cannot load C libraries")
    return 0


def get_errno() -> int:
    return getattr(_thread_state, "errno", 0)


def set_errno(value: int, /) -> int:
    old, _thread_state.errno = get_errno(), value
    return old
