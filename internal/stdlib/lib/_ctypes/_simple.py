"""The classes of single numbers, characters and strings."""

import operator
from struct import Struct
from typing import Any

from ._data import CData, CDataType
from ._memory import Block, decode_wide, encode_wide, read_string

# The struct code that stores each kind. A long double is a double, and integers wrap around.
_STORAGE = dict(zip("bBhHiIlLqQfdgFD?cuzZPOv", "bBhHiIqQqQfddFD?cIQQQQh", strict=True))
_INTEGERS = "bBhHiIlLqQ"
_POINTERS = "zZPO"


class PyCSimpleType(CDataType):
    _type_: str
    _b_struct_: Struct
    _b_fundamental_: bool

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **kwargs: Any) -> None:
        if bases == (CData,):
            return
        if not hasattr(cls, "_type_"):
            raise AttributeError("class must define a '_type_' attribute")
        if cls._type_ not in _STORAGE:
            raise AttributeError(
                "class must define a '_type_' attribute which must be\n"
                f"a single character string containing one of '{''.join(_STORAGE)}'."
            )
        # Only direct subclasses read as Python values when they are fields or items.
        cls._b_fundamental_ = _SimpleCData in bases
        if "_type_" in namespace:
            cls._b_struct_ = Struct((">" if "_b_swapped_" in namespace else "<") + _STORAGE[cls._type_])
            cls._b_size_ = cls._b_struct_.size
            cls._b_align_ = cls._b_size_ // 2 if cls._type_ in "FD" else cls._b_size_
        if cls._b_fundamental_ and cls._type_ in "hHiIlLqQfd" and "_b_swapped_" not in namespace:
            swapped = PyCSimpleType(f"{name}_be", bases, namespace | {"_b_swapped_": True})
            cls.__ctype_le__ = swapped.__ctype_le__ = cls
            cls.__ctype_be__ = swapped.__ctype_be__ = swapped

    __ctype_le__: PyCSimpleType
    __ctype_be__: PyCSimpleType

    def _b_load_(cls, block: Block, offset: int) -> Any:
        return cls._b_decode_(block, offset) if cls._b_fundamental_ else cls._b_at_(block, offset)

    def _b_store_(cls, block: Block, offset: int, value: Any) -> None:
        if isinstance(value, CData):
            super()._b_store_(block, offset, value)
        else:
            cls._b_encode_(block, offset, value)

    def _b_decode_(cls, block: Block, offset: int) -> Any:
        (value,) = cls._b_struct_.unpack(block.span(offset, cls._b_size_))
        match cls._type_:
            case "u":
                return chr(value)
            case "v":
                return bool(value)
            case "O" if value:
                return block.kept[offset]
            case "O":
                raise ValueError("PyObject is NULL")
            case "z" | "Z" | "P" if not value:
                return None
            case "z":
                return read_string(value, 1)
            case "Z":
                return decode_wide(read_string(value, 4))
        return value

    def _b_encode_(cls, block: Block, offset: int, value: Any) -> None:
        code = cls._type_
        if code in _POINTERS:
            block.store_address(offset, *_pointer_to(code, value))
        elif code in _INTEGERS:
            wrapped = operator.index(value) % 256**cls._b_size_
            order: Any = "big" if hasattr(cls, "_b_swapped_") else "little"
            block.span(offset, cls._b_size_)[:] = wrapped.to_bytes(cls._b_size_, order)
        else:
            block.span(offset, cls._b_size_)[:] = cls._b_struct_.pack(_scalar(code, value))


def _scalar(code: str, value: Any) -> object:
    match code, value:
        case "c", bytes() | bytearray() if len(value) == 1:
            return bytes(value)
        case "c", int() if 0 <= value < 256:
            return bytes([value])
        case "c", _:
            raise TypeError("one character bytes, bytearray, or an integer in range(256) expected")
        case "u", str() if len(value) == 1:
            return ord(value)
        case "u", _:
            raise TypeError("a unicode character expected")
        case "v", _:
            return -1 if value else 0
        case "F" | "D", _:
            return complex.from_number(value)
        case "f", _:
            single = memoryview(bytearray(4)).cast("f")  # overflows to infinity, where struct would raise
            single[0] = float.from_number(value)
            return single[0]
        case "d" | "g", _:
            return float.from_number(value)
    return value


def _pointer_to(code: str, value: Any) -> tuple[int, object]:
    """Returns the address to store for a value, and what must stay alive for it."""
    match code, value:
        case "O", _:
            return id(value), value
        case _, None | int():
            return value or 0, None
        case "z", bytes():
            block = Block(bytearray(value + b"\0"))
        case "Z", str():
            block = Block(bytearray(encode_wide(value + "\0")))
        case "P", _:
            raise TypeError(f"'{type(value).__name__}' object cannot be interpreted as ctypes.c_void_p")
        case _:
            expected = "bytes" if code == "z" else "unicode string"
            raise TypeError(f"{expected} or integer address expected instead of {type(value).__name__} instance")
    return block.address(0), block


class _SimpleCData(CData, metaclass=PyCSimpleType):
    __slots__ = ()

    def __init__(self, *value: Any) -> None:
        if len(value) > 1:
            raise TypeError(f"__init__ expected at most 1 argument, got {len(value)}")
        if value:
            self.value = value[0]

    @property
    def value(self) -> Any:
        return type(self)._b_decode_(self._b_block_, self._b_offset_)

    @value.setter
    def value(self, value: Any) -> None:
        type(self)._b_encode_(self._b_block_, self._b_offset_, value)

    def __bool__(self) -> bool:
        return any(bytes(self))

    def __repr__(self) -> str:
        cls = type(self)
        return f"{cls.__name__}({self.value!r})" if cls._b_fundamental_ else f"<{cls.__name__} object at {id(self):#x}>"
