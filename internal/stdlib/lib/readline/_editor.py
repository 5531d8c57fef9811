"""Edits one line on the terminal, with the machinery of the interactive prompt."""

import contextlib
import itertools
import sys
import threading
from _pyrepl.commands import Command
from _pyrepl.completing_reader import CompletingReader, complete
from _pyrepl.historical_reader import HistoricalReader
from _pyrepl.keymap import KeySpecError, compile_keymap, parse_keys
from _pyrepl.unix_console import InvalidTerminal, UnixConsole
from collections.abc import Callable

from readline import _history
from readline._settings import settings

_terminal = threading.RLock()


class Editor(HistoricalReader, CompletingReader):  # type: ignore[misc]
    assume_immutable_completions = False
    use_brackets = False
    sort_in_column = True

    def __init__(self, console: UnixConsole, prompt: str) -> None:
        super().__init__(console=console, history=list(_history.lines), ps1=prompt, ps2=prompt, ps3="", ps4="")
        self.can_colorize = False
        self.commands |= {"complete": Complete, "tab-insert": InsertTab}
        for key, command in settings.bindings.items():
            if command in self.commands and self.can_bind(key):
                self.bind(key, command)

    def can_bind(self, key: str) -> bool:
        """Tell whether a key is well spelled, and neither starts nor continues another."""
        try:
            compile_keymap({tuple(parse_keys(other)): None for other, _ in (*self.keymap, (key, None))}, ())
        except KeySpecError:
            return False
        return True

    def error(self, msg: str = "") -> None:
        self.console.beep()

    def get_stem(self) -> str:
        start = self.pos
        while start > 0 and self.buffer[start - 1] not in settings.delimiters:
            start -= 1
        settings.completed_span = start, self.pos
        return "".join(self.buffer[start : self.pos])

    def get_completions(self, stem: str) -> list[str]:
        choices = set()
        if completer := settings.completer:
            with contextlib.suppress(Exception):  # as in CPython, a failure only ends the choices
                for state in itertools.count():
                    if not isinstance(choice := completer(stem, state), str):
                        break
                    choices.add(choice)
        return sorted(choices)

    def start(self) -> None:
        _call_hook(settings.on_startup)
        self.refresh()
        _call_hook(settings.before_input)


class InsertTab(Command):  # type: ignore[misc]
    def do(self) -> None:
        self.reader.insert("\t")


class Complete(complete):  # type: ignore[misc]
    def do(self) -> None:
        editor = self.reader
        listing = editor.last_command_is(Complete)
        settings.completion_type = ord("?" if listing else "\t")
        super().do()
        choices = editor.cmpltn_menu_choices
        start, end = settings.completed_span
        if len(choices) == 1:  # it need not start with what was typed
            editor.buffer[start : editor.pos] = choices[0]
            editor.pos = start + len(choices[0])
        elif listing and choices and settings.display_matches:
            self.display(settings.display_matches, "".join(editor.buffer[start:end]), choices)

    def display(self, hook: Callable[[str, list[str], int], object], stem: str, choices: list[str]) -> None:
        editor = self.reader
        editor.cmpltn_reset()
        editor.console.restore()
        _call_hook(lambda: hook(stem, choices, max(map(len, choices))))
        print(flush=True)
        editor.console.prepare()
        editor.dirty = True


def _call_hook(hook: Callable[[], object] | None) -> None:
    if hook:
        with contextlib.suppress(Exception):  # as in CPython
            hook()


def edit_line(prompt: str) -> str | None:
    """Return a line from the terminal, or None if it cannot move its cursor."""
    with _terminal:
        try:
            console = UnixConsole(0, 1, encoding=sys.stdin.encoding)
        except InvalidTerminal:
            return None
        sys.stdout.flush()
        settings.editor = editor = Editor(console, prompt)
        try:
            line: str = editor.readline(startup_hook=editor.start)
        finally:
            editor.finished = True
    if line and settings.auto_history and _history.lines[-1:] != [line]:
        _history.add_history(line)
    return line
