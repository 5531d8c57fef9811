"""The interactive prompt."""

import code
import sys


class Console(code.InteractiveConsole):
    def raw_input(self, prompt: str = "") -> str:
        # Prompts go to standard error, which keeps them out of redirected output.
        sys.stdout.flush()
        print(prompt, end="", file=sys.stderr, flush=True)
        return input()


def interact() -> None:
    Console(vars(sys.modules["__main__"]), filename="<stdin>").interact(banner="", exitmsg="")
