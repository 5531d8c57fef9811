"""Run a program under each GIL policy, and compare its times and its output."""

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from . import _runs

POLICIES = ("0", "1", "ticks")
# In a timeline's page, the line that holds the run starts with this.
RUN_TAG = '<script type="application/json" class="run">'


class Input:
    """Gives each run the same standard input, without waiting for its end before the first starts."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self.reading = threading.Lock()

    def chunk(self, index: int) -> bytes:
        if index >= len(self.chunks):
            with self.reading:
                if index >= len(self.chunks):
                    self.chunks.append(b"" if sys.stdin is None or os.isatty(0) else os.read(0, 1 << 16))
        return self.chunks[index]

    def feed(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # the run need not read it all
            index = 0
            while data := self.chunk(index):
                pipe.write(data)
                pipe.flush()
                index += 1


@dataclass
class Run:
    policy: str
    status: int | None  # None if it was stopped
    digest: bytes
    errors: str
    page: list[str]

    @property
    def data(self) -> str:
        return next((line for line in self.page if line.startswith(RUN_TAG)), "")

    def figures(self) -> list[str]:
        if not self.data:
            return ["-"] * 5
        summary: dict[str, Any] = json.JSONDecoder().raw_decode(self.data, len(RUN_TAG + '{"summary":'))[0]
        wall, cpu, waited = summary["wall"], summary["cpu"], summary["totals"]["waiting for the GIL"]
        return [f"{wall:.3f} s", f"{cpu:.3f} s", f"{cpu / wall:.2f}", f"{waited:.3f} s", f"{summary['switches']:,}"]

    def agreement(self, first: Run) -> str:
        if self.status is None:
            return "timed out"
        return "same" if (self.status, self.digest) == (first.status, first.digest) else "differs"


def run(policy: str, program: list[str], given: Input, timeout: float | None, progress: _runs.Progress) -> Run:
    title = f"running with -X gil={policy} ({POLICIES.index(policy) + 1} of {len(POLICIES)})"
    progress.show(title, news=True)
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        page = Path(folder, "timeline.html")
        page.touch()
        command = [sys.executable, f"-Xgil={policy}", f"-Xtimeline={page}", *program]
        # One hash seed for all, or the order of a set would differ by chance.
        environment = {"PYTHONHASHSEED": "0", **os.environ}
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=errors, env=environment)
        threading.Thread(target=given.feed, args=[process.stdin], daemon=True).start()
        ended = _runs.wait(process, timeout, lambda seconds: progress.show(f"{title}: {seconds:.0f} s"))
        out.seek(0)
        digest = hashlib.file_digest(out, "sha256").digest()
        with page.open(encoding="utf-8") as lines:
            return Run(policy, process.returncode if ended else None, digest, _runs.ending(errors, 20), list(lines))


def report(runs: list[Run]) -> None:
    rows = [["policy", "wall time", "CPU time", "cores used", "GIL wait", "switches", "output"]]
    rows += [[f"gil={run.policy}", *run.figures(), run.agreement(runs[0])] for run in runs]
    widths = [max(map(len, column)) for column in zip(*rows)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *(cell.rjust(width) for cell, width in zip(cells, widths[1:])), sep="  ")
    if differing := [f"gil={run.policy}" for run in runs if run.agreement(runs[0]) == "differs"]:
        print(f"\nThe outputs differ: that of {' and '.join(differing)} is not that of gil=0.")
    elif all(run.status is not None for run in runs):
        print("\nThe outputs agree.")
    for run in runs:
        if run.status:
            print(f"\nWith gil={run.policy} the exit status was {run.status}:\n{run.errors}", end="")


def side_by_side(runs: list[Run]) -> str:
    page = next((run.page for run in runs if run.data), [])
    return "".join("".join(run.data for run in runs) if line.startswith(RUN_TAG) else line for line in page)


def main(progress: _runs.Progress) -> int:
    parser = _runs.new_parser("compare", __doc__)
    parser.add_argument("--timeline", "--html", metavar="FILE", help="write the timelines side by side on one page")
    parser.add_argument("--timeout", type=_runs.positive(float), metavar="SECONDS", help="stop a run after this long")
    options = parser.parse_args()
    program = _runs.program_of(parser, options)
    if options.timeline is not None:
        if not options.timeline.endswith(".html"):
            parser.error("--timeline takes a file whose name ends in .html")
        try:
            open(options.timeline, "a").close()
        except OSError as error:
            parser.error(f"cannot write {options.timeline}: {error.strerror}")
    given = Input()
    runs = [run(policy, program, given, options.timeout, progress) for policy in POLICIES]
    progress.clear()
    report(runs)
    if options.timeline and (page := side_by_side(runs)):
        Path(options.timeline).write_text(page, encoding="utf-8")
        print(f"The timelines are in {options.timeline}.")
    return int(any(run.status != 0 for run in runs))


if __name__ == "__main__":
    _runs.run_main(main)
