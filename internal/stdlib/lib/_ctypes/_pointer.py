"""Pointers, and the functions on raw addresses."""

import operator
from collections.abc import Callable
from types import GenericAlias
from typing import Any, NamedTuple

from ._array import Array, gather, simple_code
from ._data import CData, CDataType, addressof
from ._memory import Block, decode_wide, read_string, resolve


class PyCPointerType(CDataType):
    _type_: CDataType

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **kwargs: Any) -> None:
        if bases == (CData,):
            return
        cls._b_size_ = cls._b_align_ = 8
        if "_type_" in namespace:
            cls.set_type(namespace["_type_"])

    def set_type(cls, target: CDataType) -> None:
        if not isinstance(target, CDataType):
            raise TypeError("_type_ must have storage info")
        cls._type_ = target
        if not hasattr(target, "__pointer_type__"):
            target.__pointer_type__ = cls

    def _b_store_(cls, block: Block, offset: int, value: Any) -> None:
        if value is None:
            block.store_address(offset, 0)
        elif isinstance(value, Array) and type(value)._type_ is cls._type_:
            block.store_address(offset, addressof(value), value)
        else:
            super()._b_store_(block, offset, value)


class _Pointer(CData, metaclass=PyCPointerType):
    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, target: CData | None = None, /) -> None:
        if target is None:
            self._b_block_.store_address(self._b_offset_, 0)
        else:
            self.contents = target

    def _b_locate_(self, index: int) -> tuple[Block, int]:
        block, offset = resolve(address_in(self))
        return block, offset + operator.index(index) * type(self)._type_._b_measure_()

    @property
    def contents(self) -> Any:
        return type(self)._type_._b_at_(*self._b_locate_(0))

    @contents.setter
    def contents(self, target: CData) -> None:
        if not isinstance(target, type(self)._type_):
            raise TypeError(f"expected {type(self)._type_.__name__} instead of {type(target).__name__}")
        self._b_block_.store_address(self._b_offset_, addressof(target), target)

    def __getitem__(self, key: int | slice) -> Any:
        item = type(self)._type_
        if not isinstance(key, slice):
            return item._b_load_(*self._b_locate_(key))
        if key.stop is None:
            raise ValueError("slice stop is required")
        step = 1 if key.step is None else key.step
        return gather(item, [self[index] for index in range(key.start or 0, key.stop, step)])

    def __setitem__(self, index: int, value: Any) -> None:
        type(self)._type_._b_store_(*self._b_locate_(index), value)

    def __bool__(self) -> bool:
        return bool(address_in(self))


class CArgObject(NamedTuple):
    """What byref returns."""

    target: CData
    offset: int


def byref(obj: CData, offset: int = 0, /) -> CArgObject:
    if not isinstance(obj, CData):
        raise TypeError(f"byref() argument must be a ctypes instance, not '{type(obj).__name__}'")
    return CArgObject(obj, offset)


def _holds_address(cls: type) -> bool:
    return isinstance(cls, PyCPointerType) or isinstance(cls, CDataType) and simple_code(cls) in ("z", "Z", "P")


def address_in(value: Any) -> int:
    """Returns the address that a value stands for where C expects a void pointer."""
    if _holds_address(type(value)):
        return int(value._b_block_.load_address(value._b_offset_))
    if isinstance(value, CArgObject):
        return addressof(value.target) + value.offset
    if isinstance(value, Array):
        return addressof(value)
    return 0 if value is None else operator.index(value)


def _span(pointer: Any, size: int) -> memoryview:
    block, offset = (Block(pointer), 0) if isinstance(pointer, bytes) else resolve(address_in(pointer))
    return block.span(offset, size)


def memmove(destination: Any, source: Any, size: int) -> int:
    _span(destination, size)[:] = _span(source, size)
    return address_in(destination)


def memset(destination: Any, byte: int, size: int) -> int:
    span = _span(destination, size)
    span[:] = bytes([byte % 256]) * size
    return address_in(destination)


def string_at(pointer: Any, size: int) -> bytes:
    return read_string(address_in(pointer), 1, size)


def wstring_at(pointer: Any, size: int) -> str:
    return decode_wide(read_string(address_in(pointer), 4, size))


def memoryview_at(pointer: Any, size: int, readonly: bool) -> memoryview:
    return _span(pointer, size).toreadonly() if readonly else _span(pointer, size)


def cast(pointer: Any, source: object, cls: CDataType) -> Any:
    if not _holds_address(cls):
        raise TypeError(f"cast() argument 2 must be a pointer type, not {getattr(cls, '__name__', cls)}")
    if isinstance(pointer, bytes):
        source = block = Block(pointer)
        pointer = block.address(0)
    result = cls()
    result._b_block_.store_address(0, address_in(pointer), source)
    return result


class CFuncPtr:
    """A function pointer. It can only wrap a Python callable, whose arguments it leaves as they are."""

    def __init__(self, function: Callable[..., Any] | tuple[str, object] | None = None) -> None:
        if isinstance(function, tuple):
            raise AttributeError(f"undefined symbol: {function[0]} (Gorgon cannot call C functions)")
        if function is not None and not callable(function):
            raise OSError("Gorgon cannot call C functions")
        self._function = function

    def __bool__(self) -> bool:
        return self._function is not None

    def __call__(self, *args: Any) -> Any:
        if self._function is None:
            raise ValueError("NULL function pointer call")
        return self._function(*args)
