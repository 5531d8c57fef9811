"""Turns objects into bytes for another interpreter: pickles that can also hold code, plain functions and queues."""

import _family
import builtins
import io
import marshal
import pickle
import sys
from types import CodeType, FunctionType, ModuleType

from _interpreters import NotShareableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The name of the main script in an interpreter that needs what the script defines.
_COPY_OF_MAIN = "<fake __main__>"

inherited_script: str | None = None


def main_script() -> str | None:
    return inherited_script or getattr(sys.modules["__main__"], "__file__", None)


def queue_id(obj: Any) -> int | None:
    queues = sys.modules.get("concurrent.interpreters._queues")
    return obj.id if queues and type(obj) is queues.Queue else None


def _needs_globals(code: CodeType, namespace: dict[str, object]) -> bool:
    import dis

    names = {step.argval for step in dis.get_instructions(code) if step.opname.endswith("_GLOBAL")}
    return any(name in namespace or not hasattr(builtins, name) for name in names) or any(
        isinstance(inner, CodeType) and _needs_globals(inner, namespace) for inner in code.co_consts
    )


def _is_stateless(function: FunctionType) -> bool:
    """Test for a function that pickle may not find by name, and that its code alone can stand for."""
    if function.__module__ != "__main__" and "<" not in function.__qualname__:
        return False
    if function.__closure__ or function.__defaults__ or function.__kwdefaults__ or vars(function):
        return False
    return not _needs_globals(function.__code__, function.__globals__)


def _make_function(code: CodeType) -> FunctionType:
    return FunctionType(code, vars(sys.modules["__main__"]))


def _take_queue(id: int) -> object:
    from concurrent.interpreters import Queue

    queue = Queue(id)
    _family.hold_queue(id, -1)
    return queue


def _copy_of_main() -> ModuleType:
    if _COPY_OF_MAIN not in sys.modules and inherited_script:
        module = sys.modules[_COPY_OF_MAIN] = ModuleType(_COPY_OF_MAIN)
        module.__file__ = inherited_script
        with io.open_code(inherited_script) as file:
            exec(compile(file.read(), inherited_script, "exec"), vars(module))
    return sys.modules.get(_COPY_OF_MAIN, sys.modules["__main__"])


class _Packer(pickle.Pickler):
    def reducer_override(self, obj: object) -> Any:
        if isinstance(obj, CodeType):
            return marshal.loads, (marshal.dumps(obj),)
        if isinstance(obj, FunctionType) and _is_stateless(obj):
            return _make_function, (obj.__code__,)
        if (id := queue_id(obj)) is not None:
            _family.hold_queue(id, 1)  # while it is on its way
            return _take_queue, (id,)
        return NotImplemented


class _Unpacker(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if module in ("__main__", _COPY_OF_MAIN):
            defined = hasattr(sys.modules["__main__"], name.partition(".")[0])
            module = "__main__" if defined else _copy_of_main().__name__
        return super().find_class(module, name)


def pack(obj: object) -> bytes:
    stream = io.BytesIO()
    try:
        _Packer(stream).dump(obj)
    except Exception as error:
        raise NotShareableError(f"object could not be pickled: {error}") from error
    return stream.getvalue()


def unpack(data: bytes) -> Any:
    try:
        return _Unpacker(io.BytesIO(data)).load()
    except Exception as error:
        raise NotShareableError(f"object could not be unpickled: {error}") from error
