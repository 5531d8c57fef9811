"""The files of the embedded library, as importlib.resources walks them."""

import _library
import io
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class LibraryPath:
    path: str

    @property
    def name(self) -> str:
        return posixpath.basename(self.path)

    def joinpath(self, *descendants: str) -> LibraryPath:
        return LibraryPath(posixpath.join(self.path, *descendants))

    __truediv__ = joinpath

    def is_dir(self) -> bool:
        return _library.isdir(self.path)

    def is_file(self) -> bool:
        folder = posixpath.dirname(self.path)
        return _library.isdir(folder) and self.name in _library.listdir(folder) and not self.is_dir()

    def iterdir(self) -> Iterator[LibraryPath]:
        return map(self.joinpath, _library.listdir(self.path))

    def read_bytes(self) -> bytes:
        return _library.read(self.path)

    def read_text(self, encoding: str | None = None, errors: str | None = None) -> str:
        return io.TextIOWrapper(io.BytesIO(self.read_bytes()), encoding, errors).read()

    def open(self, mode: str = "r", encoding: str | None = None, errors: str | None = None) -> io.IOBase:
        if mode not in ("r", "rb"):
            raise ValueError(f"invalid mode {mode!r}: the standard library is read-only")
        return io.BytesIO(self.read_bytes()) if mode == "rb" else io.StringIO(self.read_text(encoding, errors))
