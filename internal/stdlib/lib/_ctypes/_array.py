"""Arrays of a fixed length."""

import operator
from types import GenericAlias
from typing import Any
from weakref import WeakValueDictionary

from ._data import CData, CDataType
from ._memory import Block, decode_wide, encode_wide, until_null
from ._simple import PyCSimpleType

_classes: WeakValueDictionary[tuple[CDataType, int], CDataType] = WeakValueDictionary()


def array_of(item: CDataType, length: int) -> CDataType:
    length = operator.index(length)
    if length < 0:
        raise ValueError(f"Array length must be >= 0, not {length}")
    if known := _classes.get((item, length)):
        return known
    made = PyCArrayType(f"{item.__name__}_Array_{length}", (Array,), {"_type_": item, "_length_": length})
    return _classes.setdefault((item, length), made)


def simple_code(cls: CDataType) -> str | None:
    return cls._type_ if isinstance(cls, PyCSimpleType) else None


def gather(item: CDataType, values: list[Any]) -> Any:
    """Returns a slice's values as ctypes does: characters make a string."""
    match simple_code(item):
        case "c":
            return b"".join(values)
        case "u":
            return "".join(values)
    return values


class PyCArrayType(CDataType):
    _type_: CDataType
    _length_: int

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **kwargs: Any) -> None:
        if bases == (CData,):
            return
        for attribute in "_length_", "_type_":
            if not hasattr(cls, attribute):
                raise AttributeError(f"class must define a '{attribute}' attribute")
        if cls._length_ < 0:
            raise ValueError("The '_length_' attribute must not be negative")
        if not hasattr(cls._type_, "_b_size_"):
            raise TypeError("_type_ must have storage info")
        cls._b_size_, cls._b_align_ = cls._type_._b_measure_() * cls._length_, cls._type_._b_align_
        if simple_code(cls._type_) in ("c", "u"):
            cls.value = property(_get_text, _set_text)
        if simple_code(cls._type_) == "c":
            cls.raw = property(bytes, _set_raw)

    value: property
    raw: property

    def _b_store_(cls, block: Block, offset: int, value: Any) -> None:
        if isinstance(value, bytes | str) and hasattr(cls, "value"):
            _set_text(cls._b_at_(block, offset), value)
        else:
            super()._b_store_(block, offset, value)


def _get_text(self: Array) -> bytes | str:
    width = type(self)._type_._b_size_
    text = until_null(self.__buffer__(0), width)
    return text if width == 1 else decode_wide(text)


def _set_text(self: Array, text: bytes | str) -> None:
    width = type(self)._type_._b_size_
    if not isinstance(text, bytes if width == 1 else str):
        expected = "bytes" if width == 1 else "unicode string"
        raise TypeError(f"{expected} expected instead of {type(text).__name__} instance")
    data = encode_wide(text) if isinstance(text, str) else text
    _set_raw(self, data + bytes(width) if len(text) < len(self) else data)


def _set_raw(self: Array, data: bytes) -> None:
    view, data = self.__buffer__(0), bytes(memoryview(data))
    if len(data) > len(view):
        raise ValueError("byte string too long" if len(view) == len(self) else "string too long")
    view[: len(data)] = data


class Array(CData, metaclass=PyCArrayType):
    __slots__ = ()
    __class_getitem__: Any = classmethod(GenericAlias)

    def __init__(self, *values: Any) -> None:
        for index, value in enumerate(values):
            self[index] = value

    def __len__(self) -> int:
        return type(self)._length_

    def _b_locate_(self, index: int) -> tuple[Block, int]:
        if not hasattr(index, "__index__"):
            raise TypeError("indices must be integers")
        index = operator.index(index)
        if not -len(self) <= index < len(self):
            raise IndexError("invalid index")
        return self._b_block_, self._b_offset_ + index % len(self) * type(self)._type_._b_size_

    def __getitem__(self, key: int | slice) -> Any:
        item = type(self)._type_
        if isinstance(key, slice):
            return gather(item, [self[index] for index in range(len(self))[key]])
        return item._b_load_(*self._b_locate_(key))

    def __setitem__(self, key: int | slice, value: Any) -> None:
        if not isinstance(key, slice):
            type(self)._type_._b_store_(*self._b_locate_(key), value)
            return
        indices = range(len(self))[key]
        if len(indices) != len(value):
            raise ValueError("Can only assign sequence of same size")
        for position, index in enumerate(indices):
            self[index] = value[position]

    def __delitem__(self, key: int | slice) -> None:
        raise TypeError("Array does not support item deletion")
