"""Write the Python stack of each thread, on request or after a timeout.

No Python program can make Gorgon fault, so enable() has no signal to catch.
"""

import _thread
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from _typeshed import FileDescriptorLike

_LONGEST_NAME = 500

_enabled = False
_watchdogs: list[_thread.LockType] = []
# For each registered signal, its earlier handler, and the file that must stay open.
_replaced: dict[int, tuple[Any, object]] = {}


def _descriptor(file: FileDescriptorLike | None) -> int:
    if isinstance(file, int):
        if file < 0:
            raise ValueError("file is not a valid file descriptor")
        return file
    if (file := file or sys.stderr) is None:
        raise RuntimeError("sys.stderr is None")
    if flush := getattr(file, "flush", None):
        flush()
    return file.fileno()


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "..."


def _stack(title: str, frame: FrameType | None) -> str:
    lines = [f"{title} (most recent call first):\n"]
    while frame is not None:
        if frame.f_globals is not globals():
            file, function = _shortened(frame.f_code.co_filename), _shortened(frame.f_code.co_name)
            lines.append(f'  File "{file}", line {frame.f_lineno} in {function}\n')
        frame = frame.f_back
    return "".join(lines)


def _other_stacks() -> list[str]:
    frames = sys._current_frames()
    del frames[_thread.get_ident()]
    return [_stack(f"Thread {ident:#018x}", frame) for ident, frame in reversed(frames.items())]


def _write(descriptor: int, text: str) -> None:
    os.write(descriptor, text.encode("ascii", "backslashreplace"))


def enable(file: FileDescriptorLike | None = None, all_threads: bool = True, c_stack: bool = True) -> None:
    global _enabled
    _descriptor(file)
    _enabled = True


def disable() -> bool:
    global _enabled
    was_enabled, _enabled = _enabled, False
    return was_enabled


def is_enabled() -> bool:
    return _enabled


def dump_traceback(file: FileDescriptorLike | None = None, all_threads: bool = True) -> None:
    title = f"Current thread {_thread.get_ident():#018x}" if all_threads else "Stack"
    others = _other_stacks() if all_threads else []
    _write(_descriptor(file), "\n".join([*others, _stack(title, sys._getframe())]))


def dump_traceback_later(
    timeout: float, repeat: bool = False, file: FileDescriptorLike | None = None, exit: bool = False
) -> None:
    from datetime import timedelta

    if timeout <= 0:
        raise ValueError("timeout must be greater than 0")
    descriptor, heading = _descriptor(file), f"Timeout ({timedelta(seconds=timeout)})!\n"
    cancelled = _thread.allocate_lock()
    cancelled.acquire()

    def watch() -> None:
        while not cancelled.acquire(timeout=timeout):
            _write(descriptor, heading + "\n".join(_other_stacks()))
            if exit:
                os._exit(1)
            if not repeat:
                break

    cancel_dump_traceback_later()
    _watchdogs.append(cancelled)
    _thread.start_new_thread(watch, ())


def cancel_dump_traceback_later() -> None:
    while _watchdogs:
        _watchdogs.pop().release()


def dump_c_stack(file: FileDescriptorLike | None = None) -> None:
    heading = "Current thread's C stack trace (most recent call first):\n"
    _write(_descriptor(file), heading + "  <cannot get C stack on this system>\n")


def register(
    signum: int, file: FileDescriptorLike | None = None, all_threads: bool = True, chain: bool = False
) -> None:
    """Dump the stacks whenever a signal arrives. This sets its handler, so only the main thread may call it."""
    import signal

    if signum in (signal.SIGSEGV, signal.SIGFPE, signal.SIGABRT, signal.SIGBUS, signal.SIGILL):
        raise RuntimeError(f"signal {signum} cannot be registered, use enable() instead")
    descriptor = _descriptor(file)

    def dump(number: int, frame: FrameType | None) -> None:
        dump_traceback(descriptor, all_threads)
        if chain and callable(previous):
            previous(number, frame)
        elif chain and previous == signal.SIG_DFL:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
            signal.signal(number, dump)

    previous = _replaced[signum][0] if signum in _replaced else signal.getsignal(signum)
    signal.signal(signum, dump)
    _replaced[signum] = previous, file


def unregister(signum: int, /) -> bool:
    import signal

    if signum not in _replaced:
        return False
    signal.signal(signum, _replaced.pop(signum)[0])
    return True
