"""Names Gorgon, where the module takes any unknown implementation for CPython, and knows that it has no C library."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def python_implementation() -> str:
    """Return the name of the Python implementation."""
    return "Gorgon"


def adjust(namespace: dict[str, Any]) -> None:
    search, join = namespace["libc_ver"], namespace["_platform"]

    def libc_ver(executable: str | None = None, lib: str = "", version: str = "", chunksize: int = 16384) -> object:
        """Return the name and version of the C library that an executable uses, or else lib and version."""
        return search(executable, lib, version, chunksize) if executable else (lib, version)

    def _platform(*parts: str) -> object:
        return join(*parts).removesuffix("-with")

    namespace.update(python_implementation=python_implementation, libc_ver=libc_ver, _platform=_platform)
