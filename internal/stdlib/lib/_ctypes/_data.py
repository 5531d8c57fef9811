"""What all ctypes objects have in common."""

from collections.abc import Buffer
from typing import Any, Self

from ._memory import Block, resolve


class CDataType(type):
    """The class of ctypes classes. One that is abstract has no size."""

    _b_size_: int
    _b_align_: int

    def __mul__(cls, length: int) -> CDataType:
        from ._array import array_of

        return array_of(cls, length)

    __rmul__ = __mul__

    @property
    def __pointer_type__(cls) -> Any:
        try:
            return vars(cls)["_b_pointer_"]
        except KeyError:
            raise AttributeError(f"{cls!r} has no attribute '__pointer_type__'") from None

    @__pointer_type__.setter
    def __pointer_type__(cls, pointer: Any) -> None:
        cls._b_pointer_ = pointer

    def _b_at_(cls, block: Block, offset: int) -> Any:
        """Returns an instance that lives in existing memory."""
        block.span(offset, cls._b_measure_())
        self: Any = object.__new__(cls)  # type: ignore[arg-type]
        self._b_block_, self._b_offset_, self._b_needsfree_ = block, offset, False
        return self

    def _b_measure_(cls) -> int:
        """Returns the size, which can no longer change."""
        if not hasattr(cls, "_b_size_"):
            raise TypeError("abstract class")
        return cls._b_size_

    def _b_load_(cls, block: Block, offset: int) -> Any:
        """Returns what a field or item of this class reads as."""
        return cls._b_at_(block, offset)

    def _b_store_(cls, block: Block, offset: int, value: Any) -> None:
        """Assigns to a field or item of this class."""
        if isinstance(value, tuple):
            value = cls(*value)
        if not isinstance(value, CData):
            raise TypeError(f"expected {cls.__name__} instance, got {type(value).__name__}")
        if not isinstance(value, cls):
            raise TypeError(f"incompatible types, {type(value).__name__} instance instead of {cls.__name__} instance")
        block.copy(offset, value._b_block_, value._b_offset_, cls._b_size_)

    def _b_check_room_(cls, view: memoryview, offset: int) -> None:
        if offset < 0:
            raise ValueError("offset cannot be negative")
        if view.nbytes < (needed := offset + cls._b_measure_()):
            raise ValueError(f"Buffer size too small ({view.nbytes} instead of at least {needed} bytes)")

    def from_buffer(cls, obj: Buffer, offset: int = 0, /) -> Any:
        view = memoryview(obj)
        if view.readonly:
            raise TypeError("underlying buffer is not writable")
        if not view.c_contiguous:
            raise TypeError("underlying buffer is not C contiguous")
        cls._b_check_room_(view, offset)
        if isinstance(obj, CData):
            return cls._b_at_(obj._b_block_, obj._b_offset_ + offset)
        return cls._b_at_(Block(view), offset)

    def from_buffer_copy(cls, buffer: Buffer, offset: int = 0, /) -> Any:
        view = memoryview(buffer).cast("B")
        cls._b_check_room_(view, offset)
        self = cls._b_at_(Block(bytearray(view[offset : offset + cls._b_size_])), 0)
        self._b_needsfree_ = True
        return self

    def from_address(cls, value: int, /) -> Any:
        return cls._b_at_(*resolve(value))

    def from_param(cls, value: Any, /) -> Any:
        return value if isinstance(value, cls) else cls(value)


class CData(metaclass=CDataType):
    """The base of all ctypes objects."""

    __slots__ = ("_b_block_", "_b_needsfree_", "_b_offset_")
    __hash__ = None  # type: ignore[assignment]

    _b_block_: Block
    _b_offset_: int
    _b_needsfree_: bool  # whether the object owns all of its block

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        self: Self = cls._b_at_(Block(bytearray(cls._b_measure_())), 0)
        self._b_needsfree_ = True
        return self

    def __buffer__(self, flags: int, /) -> memoryview:
        return self._b_block_.span(self._b_offset_, sizeof(self))

    def __reduce__(self) -> tuple[Any, ...]:
        start = self._b_offset_
        if any(start <= place < start + sizeof(self) for place in self._b_block_.kept):
            raise ValueError("ctypes objects containing pointers cannot be pickled")
        return type(self).from_buffer_copy, (bytes(self),), getattr(self, "__dict__", None)


def _class_of(obj_or_type: object) -> CDataType | None:
    cls = obj_or_type if isinstance(obj_or_type, type) else type(obj_or_type)
    return cls if isinstance(cls, CDataType) and hasattr(cls, "_b_size_") else None


def resize(obj: CData, size: int, /) -> None:
    if size < type(obj)._b_size_:
        raise ValueError(f"minimum size is {type(obj)._b_size_}")
    if not obj._b_needsfree_:
        raise ValueError("Memory cannot be resized because this object doesn't own it")
    obj._b_block_.view = memoryview(bytearray(obj._b_block_.view[:size]).ljust(size, b"\0"))


def sizeof(obj_or_type: object, /) -> int:
    if isinstance(obj_or_type, CData) and obj_or_type._b_needsfree_:
        return len(obj_or_type._b_block_.view)
    if cls := _class_of(obj_or_type):
        return cls._b_measure_()
    raise TypeError("this type has no size")


def alignment(obj_or_type: object, /) -> int:
    if cls := _class_of(obj_or_type):
        return cls._b_align_
    raise TypeError("no alignment info")


def addressof(obj: CData, /) -> int:
    if not isinstance(obj, CData):
        raise TypeError(f"addressof() argument must be a ctypes instance, not '{type(obj).__name__}'")
    return obj._b_block_.address(obj._b_offset_)
