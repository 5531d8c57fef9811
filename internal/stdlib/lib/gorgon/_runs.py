"""What compare and explore share: the program to run, running it, and showing progress."""

import argparse
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from typing import IO, NoReturn


def new_parser(module: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog=f"gorgon -m gorgon.{module}",
        usage="%(prog)s [options] (script.py | -m module) [args]",
        description=description,
        allow_abbrev=False,
    )
    parser.add_argument("-X", action="append", default=[], metavar="OPTION", help="pass an -X option on to each run")
    parser.add_argument("-m", nargs=argparse.REMAINDER, help="run a module, with the arguments that follow")
    parser.add_argument("script", nargs=argparse.REMAINDER, help="the program, and its arguments")
    return parser


def positive[T: (int, float)](kind: type[T]) -> Callable[[str], T]:
    def number(text: str) -> T:
        if not 0 < (value := kind(text)) < 1e9:
            raise argparse.ArgumentTypeError(f"{text} is not between 0 and a billion")
        return value

    return number


def program_of(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[str]:
    """Return the interpreter's arguments for the program, with the -X options that it inherits."""
    inherited = [
        name if value is True else f"{name}={value}"
        for name, value in sys._xoptions.items()
        if name in ("gil", "jit", "race", "deadlock")
    ]
    flags = [word for option in options.X + inherited for word in ("-X", option)]
    if flags and (refusal := subprocess.run([sys.executable, *flags, "-c", ""], capture_output=True, text=True).stderr):
        parser.error(refusal.strip())
    if options.m:
        return [*flags, "-m", *options.m, *options.script]
    if not options.script:
        parser.error("name a script, or a module with -m")
    if not os.path.exists(options.script[0]):
        parser.error(f"cannot find {options.script[0]}")
    return [*flags, *options.script]


def wait(process: subprocess.Popen[bytes], timeout: float | None, tick: Callable[[float], None] | None = None) -> bool:
    """Wait for a run, and report whether it ended in time. If not, it shows its threads and ends."""
    start = time.monotonic()
    try:
        while timeout is None or time.monotonic() - start < timeout:
            if ends_within(process, 0.2):
                return True
            if tick:
                tick(time.monotonic() - start)
        process.send_signal(signal.SIGQUIT)
        ends_within(process, 10)
        return False
    finally:
        process.kill()
        process.wait()


def ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True


def ending(file: IO[bytes], lines: int) -> str:
    """Return the last lines of what a run has written, indented."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - 200 * lines))
    return "".join(f"    {line}\n" for line in file.read().decode(errors="replace").splitlines()[-lines:])


class Progress:
    """One line on standard error that a terminal keeps up to date. A file gets it every few seconds."""

    def __init__(self) -> None:
        self.terminal = sys.stderr.isatty()
        self.shown_at = -float("inf")

    def show(self, text: str, *, news: bool = False) -> None:
        if news or time.monotonic() - self.shown_at >= (0.1 if self.terminal else 5):
            self.shown_at = time.monotonic()
            print(f"\r{text}\x1b[K" if self.terminal else f"{text}\n", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def run_main(main: Callable[[Progress], int]) -> NoReturn:
    progress = Progress()
    try:
        sys.exit(main(progress))
    except KeyboardInterrupt:
        progress.clear()
        sys.exit(128 + signal.SIGINT)
