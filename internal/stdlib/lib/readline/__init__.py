"""Importing this module gives input() line editing, history and completion on a terminal.

It has the interface of GNU readline's binding. The editor, which is that of the interactive prompt, is loaded only
when a line is read.
"""

import os

from readline import _bindings
from readline._history import (
    add_history,
    append_history_file,
    clear_history,
    get_current_history_length,
    get_history_item,
    get_history_length,
    read_history_file,
    remove_history_item,
    replace_history_item,
    set_history_length,
    write_history_file,
)
from readline._settings import settings as _settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

__all__ = [
    "add_history", "append_history_file", "backend", "clear_history", "get_begidx", "get_completer",
    "get_completer_delims", "get_completion_type", "get_current_history_length", "get_endidx", "get_history_item",
    "get_history_length", "get_line_buffer", "insert_text", "parse_and_bind", "read_history_file", "read_init_file",
    "redisplay", "remove_history_item", "replace_history_item", "set_auto_history", "set_completer",
    "set_completer_delims", "set_completion_display_matches_hook", "set_history_length", "set_pre_input_hook",
    "set_startup_hook", "write_history_file",
]  # fmt: skip

backend = "readline"  # names the syntax of parse_and_bind


def parse_and_bind(string: str, /) -> None:
    """Obey one line of an init file."""
    _settings.bindings.update(_bindings.parse([string]))


def read_init_file(filename: str | os.PathLike[str] | None = None, /) -> None:
    """Obey the key bindings in an init file, by default $INPUTRC or ~/.inputrc."""
    if filename is None:
        filename = os.environ.get("INPUTRC") or os.path.expanduser("~/.inputrc")
    with open(filename, encoding="utf-8", errors="surrogateescape") as file:
        _settings.bindings.update(_bindings.parse(file))


def get_line_buffer() -> str:
    """Return the line that is being edited."""
    return _settings.editor.get_unicode() if _settings.editor else ""


def insert_text(string: str, /) -> None:
    """Insert text at the cursor of the line that is being edited."""
    if _settings.editor:
        _settings.editor.insert(string)


def redisplay() -> None:
    """Show the line as it now is."""
    if _settings.editor and not _settings.editor.finished:
        _settings.editor.refresh()


def get_begidx() -> int:
    """Return where the text that is being completed starts."""
    return _settings.completed_span[0]


def get_endidx() -> int:
    """Return where the text that is being completed ends."""
    return _settings.completed_span[1]


def get_completion_type() -> int:
    """Return ord("\\t") if completion is to insert text, or ord("?") if it is to list the choices."""
    return _settings.completion_type


def get_completer() -> Callable[[str, int], str | None] | None:
    """Return the completer."""
    return _settings.completer


def set_completer(function: Callable[[str, int], str | None] | None = None, /) -> None:
    """Set the completer, which is called with the text and 0, 1, 2, ... until it returns None."""
    _settings.completer = _hook("completer", function)


def get_completer_delims() -> str:
    """Return the characters that end a word for completion."""
    return _settings.delimiters


def set_completer_delims(string: str, /) -> None:
    """Set the characters that end a word for completion."""
    _settings.delimiters = string


def set_completion_display_matches_hook(function: Callable[[str, Sequence[str], int], object] | None = None, /) -> None:
    """Set what lists the choices, given the text, the choices and the length of the longest."""
    _settings.display_matches = _hook("completion_display_matches_hook", function)


def set_startup_hook(function: Callable[[], object] | None = None, /) -> None:
    """Set what is called before the prompt is shown."""
    _settings.on_startup = _hook("startup_hook", function)


def set_pre_input_hook(function: Callable[[], object] | None = None, /) -> None:
    """Set what is called after the prompt is shown, before the first key is read."""
    _settings.before_input = _hook("pre_input_hook", function)


def set_auto_history(enabled: bool, /) -> None:
    """Choose whether input() adds its lines to the history."""
    _settings.auto_history = bool(enabled)


def _hook[F](name: str, function: F) -> F:
    if function is not None and not callable(function):
        raise TypeError(f"set_{name}(func): argument not callable")
    return function


def _edit_line(prompt: object) -> str | None:
    """Read a line for input(), or return None if the standard streams are not a terminal that can edit one."""
    import sys

    try:
        if (sys.stdin.fileno(), sys.stdout.fileno()) != (0, 1):
            return None
    except AttributeError, OSError, ValueError:
        return None
    if not (os.isatty(0) and os.isatty(1)):
        return None
    from readline._editor import edit_line

    return edit_line(str(prompt))
