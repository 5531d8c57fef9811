"""The operations behind concurrent.interpreters.

concurrent.futures imports this module, so it imports little until it is used.
"""

import _family
import sys
from _family import InterpreterError as InterpreterError
from _family import InterpreterNotFoundError as InterpreterNotFoundError
from types import CodeType, FunctionType, SimpleNamespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

WHENCE_UNKNOWN, WHENCE_RUNTIME, WHENCE_LEGACY_CAPI, WHENCE_CAPI, WHENCE_XI, WHENCE_STDLIB = range(6)
_MAIN = 0


class NotShareableError(TypeError):
    """An object cannot be sent to another interpreter."""

    __module__ = "concurrent.interpreters"


def create(*, reqrefs: bool = False) -> int:
    import atexit

    if _family.own_id == _MAIN:
        atexit.unregister(_close_all)
        atexit.register(_close_all)
    from _parcels import main_script

    id = _family.create()
    _ask(id, _inherit, [entry for entry in sys.path if type(entry) is str], main_script())
    return id


def destroy(id: int, *, restrict: bool = False) -> None:
    if id == _family.own_id:
        raise InterpreterError("cannot destroy the current interpreter")
    _family.destroy(id)


def _close(id: int) -> None:
    try:
        _family.destroy(id)
    except InterpreterError:
        pass  # it is running, or has been closed


def _close_all() -> None:
    for id in _family.ids():
        _close(id)


def whence(id: int) -> int:
    _family.is_running(id)
    return WHENCE_RUNTIME if id == _MAIN else WHENCE_STDLIB


def list_all(*, require_ready: bool = False) -> list[tuple[int, int]]:
    return [(id, WHENCE_RUNTIME if id == _MAIN else WHENCE_STDLIB) for id in _family.ids()]


def get_current() -> tuple[int, int]:
    return _family.own_id, whence(_family.own_id)


def get_main() -> tuple[int, int]:
    return _MAIN, WHENCE_RUNTIME


def is_running(id: int, *, restrict: bool = False) -> bool:
    return _family.is_running(id)


def incref(id: int) -> None:
    _family.hold(id, 1)


def decref(id: int) -> None:
    if _family.hold(id, -1) == 0:
        _close(id)


def is_shareable(obj: object) -> bool:
    from _parcels import queue_id

    return obj is None or type(obj) in (bool, int, float, str, bytes, tuple) or queue_id(obj) is not None


def set___main___attrs(id: int, updates: Mapping[str, object], *, restrict: bool = False) -> None:
    if not updates:
        raise ValueError("arg 2 must be a non-empty dict")
    _, failure = _ask(id, _bind, dict(updates))
    if failure is not None:
        raise NotShareableError(failure.formatted)


def exec(id: int, code: str | CodeType | FunctionType, *, restrict: bool = False) -> SimpleNamespace | None:
    if isinstance(code, str):
        code = compile(code, "<script>", "exec", dont_inherit=True)
    elif isinstance(code, FunctionType):
        code = code.__code__
    elif not isinstance(code, CodeType):
        raise TypeError(f"expected a script, function or code object, got {type(code).__name__}")
    if code.co_argcount or code.co_kwonlyargcount or code.co_freevars:
        raise ValueError("code with arguments or a closure is not supported")
    return _ask(id, _execute, code)[1]


def call(
    id: int,
    callable: Callable[..., object],
    args: tuple[object, ...] = (),
    kwargs: Mapping[str, object] | None = None,
    *,
    restrict: bool = False,
) -> tuple[object, SimpleNamespace | None]:
    if not hasattr(callable, "__call__"):
        raise TypeError(f"expected a callable, got {callable!r}")
    return _ask(id, _apply, callable, args, kwargs or {})


def _ask(id: int, action: Callable[..., object], *args: object) -> tuple[object, SimpleNamespace | None]:
    """Return what action returns in an interpreter, and a description of what it raises."""
    from _parcels import pack, unpack

    request = pack((action, args))
    outcome = unpack(_serve(request) if id == _family.own_id else _family.request(id, request))
    if isinstance(outcome, str):
        raise NotShareableError(outcome)
    return outcome  # type: ignore[no-any-return]


# The rest runs in the interpreter that is asked.


def _serve(request: bytes) -> bytes:
    from _parcels import pack, unpack

    outcome: tuple[object, SimpleNamespace | None]
    try:
        action, args = unpack(request)
        try:
            outcome = action(*args), None
        except BaseException as error:
            outcome = None, _describe(error)
        return pack(outcome)
    except NotShareableError as error:
        return pack(str(error))


def _describe(error: BaseException) -> SimpleNamespace:
    import traceback

    entry, kind = error.__traceback__, type(error)
    while entry and entry.tb_frame.f_globals is globals():
        entry = entry.tb_next
    return SimpleNamespace(
        type=SimpleNamespace(__name__=kind.__name__, __qualname__=kind.__qualname__, __module__=kind.__module__),
        msg=str(error),
        formatted=traceback.format_exception_only(error)[-1].rstrip("\n"),
        errdisplay="".join(traceback.format_exception(kind, error, entry)).rstrip("\n"),
    )


def _inherit(path: list[str], script: str | None) -> None:
    import _parcels

    sys.path[:], _parcels.inherited_script = path, script


def _bind(updates: dict[str, object]) -> None:
    vars(sys.modules["__main__"]).update(updates)


def _execute(code: CodeType) -> None:
    eval(code, vars(sys.modules["__main__"]))


def _apply(function: Callable[..., object], args: tuple[object, ...], kwargs: dict[str, Any]) -> object:
    return function(*args, **kwargs)
