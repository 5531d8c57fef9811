"""Imports the standard library from inside Gorgon's executable.

This module runs before any other can be found, so it imports only built-in and frozen ones.
"""

import _library
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from importlib.abc import PathEntryFinder
    from types import CodeType, ModuleType

_ADJUSTED = frozenset(name.removesuffix(".py") for name in _library.listdir(f"{_library.root}/_adjustments"))


class LibraryLoader(SourceFileLoader):
    """Loads one module of the library."""

    def get_data(self, path: str) -> bytes:
        return _library.read(path)

    def get_code(self, fullname: str) -> CodeType:
        return _library.load_code(self.path)


class AdjustingLoader(LibraryLoader):
    """Loads a module that Gorgon has an adjustment for."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        __import__(f"_adjustments.{self.name}", fromlist=["adjust"]).adjust(vars(module))


class LibraryFinder:
    """Finds the modules in one of the library's folders."""

    def __init__(self, path: str) -> None:
        if not _library.isdir(path):
            raise ImportError("not a folder of the standard library", path=path)
        self.path = path

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        name = fullname.rpartition(".")[2]
        origin = _library.find(self.path, name)
        if origin is None:
            return None
        loader = AdjustingLoader if fullname in _ADJUSTED else LibraryLoader
        spec = ModuleSpec(fullname, loader(fullname, origin), origin=origin)
        spec.has_location = True
        if origin.endswith(f"/{name}/__init__.py"):
            spec.submodule_search_locations = [f"{self.path}/{name}"]
        return spec

    def iter_modules(self, prefix: str = "") -> Iterator[tuple[str, bool]]:
        """Yield each module's name and whether it is a package, for pkgutil."""
        for entry in _library.listdir(self.path):
            name = entry.removesuffix(".py")
            if name != "__init__" and _library.find(self.path, name):
                yield prefix + name, name == entry

    def __repr__(self) -> str:
        return f"LibraryFinder({self.path!r})"


class ExtensionFinder:
    """Finds C extensions once nothing else has the name, so that importing one says why it fails."""

    @staticmethod
    def find_spec(fullname: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        start = fullname.rpartition(".")[2] + "."
        for entry in sys.path if path is None else path:
            if not isinstance(entry, str):
                continue
            finder = PathFinder._path_importer_cache(entry)  # type: ignore[attr-defined]
            for name in getattr(finder, "_path_cache", ()):
                if name.startswith(start) and name.endswith(".so"):
                    origin = f"{finder.path}/{name}"
                    return ModuleSpec(fullname, ExtensionFileLoader(fullname, origin), origin=origin)
        return None


def find_in_archive(path: str) -> PathEntryFinder:
    """Stand in for zipimporter, which most programs never need."""
    import zipimport

    return zipimport.zipimporter(path)  # type: ignore[return-value]


sys.path_hooks.insert(0, LibraryFinder)
sys.path_hooks.append(find_in_archive)
sys.meta_path.append(ExtensionFinder)
