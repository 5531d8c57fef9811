"""The interactive prompt."""

import code
import itertools
import linecache
import os
import sys
from collections.abc import Callable
from types import ModuleType

_entries = itertools.count()


class Console(code.InteractiveConsole):
    def runsource(self, source: str, filename: str = "<stdin>", symbol: str = "single") -> bool:
        # With a name of its own, each entry can be quoted by later tracebacks.
        filename = f"<stdin-{next(_entries)}>"
        linecache.cache[filename] = len(source), None, [line + "\n" for line in source.splitlines()], filename
        return super().runsource(source, filename, symbol)

    def raw_input(self, prompt: str = "") -> str:
        if os.isatty(0) and os.isatty(1):
            return input(prompt)
        # Prompts go to standard error, which keeps them out of redirected output.
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        return input()


def interact() -> None:
    """Run the best prompt that the standard streams allow."""
    if hook := getattr(sys, "__interactivehook__", None):
        sys.audit("cpython.run_interactivehook", hook)
        try:
            hook()
        except Exception as error:
            print("Failed calling sys.__interactivehook__", file=sys.stderr)
            sys.excepthook(type(error), error, error.__traceback__)
    if not os.isatty(0) or (os.environ.get("PYTHON_BASIC_REPL") and not sys.flags.ignore_environment):
        interact_plainly()
    else:
        _import_editor()(sys.modules["__main__"])


def _import_editor() -> Callable[[ModuleType], None]:
    # Files in the working folder must not stand in for the modules that the editor needs.
    path, sys.path = sys.path, [entry for entry in sys.path if entry]
    try:
        from _pyrepl.main import interactive_console
    finally:
        sys.path = path
    return interactive_console  # type: ignore[no-any-return]


def interact_plainly() -> None:
    """Run the prompt that reads a line at a time."""
    Console(vars(sys.modules["__main__"])).interact(banner="", exitmsg="")
