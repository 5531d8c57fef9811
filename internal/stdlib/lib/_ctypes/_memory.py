"""The memory behind ctypes objects.

Addresses are not the machine's. Each block has a range of its own, and an address works only while its block is
alive and only within it, so that a bad one raises ValueError instead of crashing.
"""

import itertools
from _thread import allocate_lock
from collections.abc import Buffer
from weakref import WeakValueDictionary

_OFFSET_BITS = 36

_blocks: WeakValueDictionary[int, Block] = WeakValueDictionary()
_numbers = itertools.count(1)
_numbering = allocate_lock()


class Block:
    """A run of bytes, and the objects that the pointers in it keep alive, by offset."""

    __slots__ = ("__weakref__", "kept", "number", "view")

    def __init__(self, buffer: Buffer) -> None:
        self.view = memoryview(buffer).cast("B")
        self.kept: dict[int, object] = {}
        self.number = 0

    def address(self, offset: int) -> int:
        with _numbering:
            if not self.number:
                self.number = next(_numbers)
                _blocks[self.number] = self
        return (self.number << _OFFSET_BITS) + offset

    def span(self, offset: int, size: int) -> memoryview:
        if not 0 <= offset <= offset + size <= len(self.view):
            raise ValueError("memory access out of bounds")
        return self.view[offset : offset + size]

    def load_address(self, offset: int) -> int:
        return int.from_bytes(self.span(offset, 8), "little")

    def store_address(self, offset: int, address: int, target: object = None) -> None:
        self.span(offset, 8)[:] = (address % 2**64).to_bytes(8, "little")
        self.kept[offset] = target

    def copy(self, offset: int, source: Block, start: int, size: int) -> None:
        self.span(offset, size)[:] = source.span(start, size)
        for place, target in list(source.kept.items()):
            if start <= place < start + size:
                self.kept[offset + place - start] = target


def resolve(address: int) -> tuple[Block, int]:
    """Returns the block that an address is in, and the offset there."""
    if not address:
        raise ValueError("NULL pointer access")
    number, offset = divmod(address, 1 << _OFFSET_BITS)
    block = _blocks.get(number)
    if block is None:
        raise ValueError(f"{address:#x} is not the address of a live ctypes object")
    return block, offset


def encode_wide(text: str) -> bytes:
    return text.encode("utf-32-le", "surrogatepass")


def decode_wide(data: Buffer) -> str:
    return bytes(data).decode("utf-32-le", "surrogatepass")


def until_null(view: memoryview, width: int) -> bytes:
    """Returns the characters of the given width that come before the first zero."""
    view = view[: len(view) - len(view) % width]
    try:
        return bytes(view[: width * (view.cast("I") if width == 4 else view).index(0)])
    except ValueError:
        return bytes(view)


def read_string(address: int, width: int, length: int = -1) -> bytes:
    """Returns the characters at an address: length of them, or up to the first zero."""
    block, offset = resolve(address)
    return until_null(block.view[offset:], width) if length == -1 else bytes(block.span(offset, length * width))
