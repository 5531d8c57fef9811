"""Imports the standard library from inside Gorgon's executable.

This module runs before any other can be found, so it imports only built-in and frozen ones.
"""

import _frozen_importlib
import _imp
import _library
import _thread
import _weakref
import sys
from _frozen_importlib import ModuleSpec
from _frozen_importlib_external import ExtensionFileLoader, PathFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from importlib.abc import PathEntryFinder
    from types import CodeType, ModuleType
    from typing import Any

_bootstrap: Any = _frozen_importlib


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


class DeferringLoader(LibraryLoader):
    """Loads a module that many import and few use, and runs it when one of its names is first asked for."""

    def exec_module(self, module: ModuleType) -> None:
        namespace, run = vars(module), super().exec_module
        running = False

        def complete() -> None:
            nonlocal running
            with ModuleLockManager(self.name):
                if running or namespace.get("__getattr__") is not get:
                    return
                assigned, running = {name: value for name, value in namespace.items() if name != "__doc__"}, True
                try:
                    run(module)
                finally:
                    running = False
                namespace.update(assigned)
                del namespace["__getattr__"], namespace["__dir__"]

        def get(name: str) -> object:
            if name != "__path__":  # import asks every module
                complete()
            if name not in namespace:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}", name=name, obj=module)
            return namespace[name]

        def names() -> list[str]:
            complete()
            return list(namespace)

        namespace.update(__getattr__=get, __dir__=names)


_LOADERS: dict[str, type[LibraryLoader]] = {_library.deferred: DeferringLoader}
_LOADERS |= {name.removesuffix(".py"): AdjustingLoader for name in _library.listdir(f"{_library.root}/_adjustments")}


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
        spec = ModuleSpec(fullname, _LOADERS.get(fullname, LibraryLoader)(fullname, origin), origin=origin)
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


class ModuleLockManager:
    """Holds a module's lock, and forgets it with its last user.

    importlib's own leaves that to the callback of a weak reference, which would run at some later collection.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        _imp.acquire_lock()
        try:
            reference = _bootstrap._module_locks.get(self._name)
            if (lock := reference and reference()) is None:
                lock = _bootstrap._ModuleLock(self._name)
                lock.owner = _thread.get_ident()
                _bootstrap._module_locks[self._name] = _weakref.ref(lock)
            self._lock = lock
            lock.users = getattr(lock, "users", 0) + 1
            if lock.owner == _thread.get_ident():
                lock.count.append(True)
                return
        finally:
            _imp.release_lock()
        try:
            lock.acquire()
        except BaseException:
            self._leave()
            raise

    def __exit__(self, *exception: object) -> None:
        self._lock.release()
        self._leave()

    def _leave(self) -> None:
        _imp.acquire_lock()
        try:
            self._lock.users -= 1
            if not self._lock.users:
                _bootstrap._module_locks.pop(self._name, None)
        finally:
            _imp.release_lock()


def await_module(name: str) -> None:
    """Wait for the thread that is importing a module, unless that one waits for this."""
    try:
        with ModuleLockManager(name):
            pass
    except _bootstrap._DeadlockError:
        pass


_bootstrap._ModuleLockManager = ModuleLockManager
_bootstrap._lock_unlock_module = await_module
_bootstrap._module_locks.clear()
_bootstrap._blocking_on.clear()
sys.path_hooks.insert(0, LibraryFinder)
sys.path_hooks.append(find_in_archive)
sys.meta_path.append(ExtensionFinder)
