"""The interactive prompt."""

import code
import itertools
import linecache
import sys

_entries = itertools.count()


class Console(code.InteractiveConsole):
    def runsource(self, source: str, filename: str = "<stdin>", symbol: str = "single") -> bool:
        # With a name of its own, each entry can be quoted by later tracebacks.
        filename = f"<stdin-{next(_entries)}>"
        linecache.cache[filename] = len(source), None, [line + "\n" for line in source.splitlines()], filename
        return super().runsource(source, filename, symbol)

    def raw_input(self, prompt: str = "") -> str:
        # Prompts go to standard error, which keeps them out of redirected output.
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        return input()


def interact() -> None:
    Console(vars(sys.modules["__main__"])).interact(banner="", exitmsg="")
