"""Structures and unions. The library's ctypes._layout places their fields."""

from typing import Any

from ._array import PyCArrayType, simple_code
from ._data import CData, CDataType


class CField:
    """The descriptor for one field."""

    def __init__(
        self,
        *,
        name: str,
        type: CDataType,
        byte_size: int,
        byte_offset: int,
        index: int,
        _internal_use: bool,
        bit_size: int | None = None,
        bit_offset: int | None = None,
    ) -> None:
        self.name, self.type, self.index = name, type, index
        self.byte_size, self.byte_offset = byte_size, byte_offset
        self.is_bitfield, self.is_anonymous = bit_size is not None, False
        self.bit_size, self.bit_offset = 8 * byte_size if bit_size is None else bit_size, bit_offset or 0
        self.offset = byte_offset
        self.size = self.bit_size << 16 | self.bit_offset if self.is_bitfield else byte_size
        if self.is_bitfield and simple_code(type) not in tuple("bBhHiIlLqQ?"):
            raise TypeError(f"bit fields not allowed for type {type.__name__}")

    def moved(self, distance: int) -> CField:
        copy = object.__new__(CField)
        vars(copy).update(vars(self), offset=self.offset + distance, byte_offset=self.offset + distance)
        return copy

    def __get__(self, instance: CData | None, owner: object = None) -> Any:
        if instance is None:
            return self
        value = self.type._b_load_(instance._b_block_, instance._b_offset_ + self.offset)
        if self.is_bitfield:
            bits = value >> self.bit_offset & (1 << self.bit_size) - 1
            is_signed = simple_code(self.type) in tuple("bhilq")
            return bits - (bits >> self.bit_size - 1 << self.bit_size) if is_signed else bits
        if isinstance(self.type, PyCArrayType) and simple_code(self.type._type_) in ("c", "u"):
            return value.value
        return value

    def __set__(self, instance: CData, value: Any) -> None:
        place = instance._b_block_, instance._b_offset_ + self.offset
        if self.is_bitfield:
            mask = (1 << self.bit_size) - 1 << self.bit_offset
            value = self.type._b_load_(*place) & ~mask | value << self.bit_offset & mask
        self.type._b_store_(*place, value)

    def __delete__(self, instance: CData) -> None:
        raise TypeError("can't delete attribute")

    def __repr__(self) -> str:
        bits = f"bit_size={self.bit_size}, bit_offset={self.bit_offset}" if self.is_bitfield else f"size={self.size}"
        return f"<ctypes.CField {self.name!r} type={self.type.__name__}, ofs={self.offset}, {bits}>"


class RecordType(CDataType):
    _b_fields_: list[CField]
    _b_final_: bool

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **kwargs: Any) -> None:
        if bases == (CData,) or "_abstract_" in namespace:
            return
        if base := cls._b_base_():
            base._b_measure_()
        else:
            cls._b_size_, cls._b_align_, cls._b_fields_ = 0, 1, []
        cls._b_final_ = False
        if "_fields_" in namespace:
            cls._fields_ = namespace["_fields_"]

    def _b_base_(cls) -> RecordType | None:
        base = cls.__base__
        return base if isinstance(base, RecordType) and hasattr(base, "_b_size_") else None

    def _b_measure_(cls) -> int:
        size = super()._b_measure_()
        if not cls._b_final_:
            cls._b_final_ = True
        return size

    def __setattr__(cls, name: str, value: Any) -> None:
        if name == "_fields_":
            cls._b_lay_out_(value)
        super().__setattr__(name, value)

    def _b_lay_out_(cls, fields: Any) -> None:
        if cls._b_final_:
            raise AttributeError("_fields_ is final")
        get_layout = __import__("ctypes._layout", fromlist=["get_layout"]).get_layout
        layout = get_layout(cls, fields, is_struct=isinstance(cls, PyCStructType), base=cls._b_base_())
        if any(field.type is cls for field in layout.fields):
            raise AttributeError("Structure or union cannot contain itself")
        cls._b_size_, cls._b_align_, cls._b_final_ = layout.size, layout.align, True
        cls._b_fields_ = cls._b_fields_ + layout.fields
        for field in layout.fields:
            setattr(cls, field.name, field)
        for name in vars(cls).get("_anonymous_", ()):
            cls._b_expose_(getattr(cls, name))

    def _b_expose_(cls, field: CField) -> None:
        """Makes the fields of an anonymous field the class's own."""
        field.is_anonymous = True
        for inner in getattr(field.type, "_b_fields_", ()):
            if inner.is_anonymous:
                cls._b_expose_(inner.moved(field.offset))
            else:
                setattr(cls, inner.name, inner.moved(field.offset))


class PyCStructType(RecordType):
    pass


class UnionType(RecordType):
    pass


def _initialize(self: Any, /, *values: Any, **named: Any) -> None:
    fields = type(self)._b_fields_
    if len(values) > len(fields):
        raise TypeError("too many initializers")
    for field, value in zip(fields, values, strict=False):
        if field.name in named:
            raise TypeError(f"duplicate values for field {field.name!r}")
        setattr(self, field.name, value)
    for name, value in named.items():
        setattr(self, name, value)


class Structure(CData, metaclass=PyCStructType):
    __slots__ = ()
    __init__ = _initialize


class Union(CData, metaclass=UnionType):
    __slots__ = ()
    __init__ = _initialize
