"""The interactive prompt."""

import code
import contextlib
import itertools
import linecache
import os
import sys
from collections.abc import Callable
from types import CodeType

_entries = itertools.count()


class Console(code.InteractiveConsole):
    """Reads a line at a time, from a terminal or anything else."""

    def runsource(self, source: str, filename: str = "<stdin>", symbol: str = "single") -> bool:
        # With a name of its own, each entry can be quoted by later tracebacks.
        filename = f"<stdin-{next(_entries)}>"
        linecache.cache[filename] = len(source), None, [line + "\n" for line in source.splitlines()], filename
        try:
            entry = self.compile_entry(source, filename)
        except OverflowError, SyntaxError, ValueError:
            self.showsyntaxerror(filename, source=source)
            return False
        if entry:
            self.runcode(entry)
        return entry is None

    def compile_entry(self, source: str, filename: str) -> CodeType | None:
        with contextlib.suppress(SyntaxError):
            return self.compile(source, filename, "single")
        # Without its line end, the entry is blamed for that and not for its real mistake.
        return self.compile(source + "\n", filename, "single")

    def raw_input(self, prompt: str = "") -> str:
        try:
            if os.isatty(0) and os.isatty(1):
                return input(prompt)
            # Prompts go to standard error, which keeps them out of redirected output.
            sys.stdout.flush()
            print(prompt, end="", file=sys.stderr, flush=True)
            return input()
        except EOFError, OSError, ValueError:  # the last two if standard input has been closed
            if self.buffer:
                self.write("\n")
                self.push("")
            raise EOFError from None


def interact(after_program: bool) -> None:
    """Run the best prompt that the standard streams allow."""
    if hook := getattr(sys, "__interactivehook__", None):
        sys.audit("cpython.run_interactivehook", hook)
        try:
            hook()
        except Exception as error:
            print("Failed calling sys.__interactivehook__", file=sys.stderr)
            sys.excepthook(type(error), error, error.__traceback__)
    uses_environment = not sys.flags.ignore_environment
    if not os.isatty(0) or (uses_environment and os.environ.get("PYTHON_BASIC_REPL")):
        interact_plainly()
    else:
        _import_editor()(sys.modules["__main__"], pythonstartup=after_program and uses_environment)


def _import_editor() -> Callable[..., None]:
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
