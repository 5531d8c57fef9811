"""Run a program under one schedule after another, until it fails or deadlocks."""

import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _runs

type Switch = dict[str, Any]

TIMED_OUT = "did not end in time"
REASONS = {66: "has a data race", 67: "deadlocks"}
# How many runs may go to finding the switches that matter, and how many of those are shown.
SHRINK_RUNS = 300
SHOWN_SWITCHES = 12


@dataclass
class Outcome:
    seed: int
    failure: str | None
    output: str
    log: dict[str, Any]


class Explorer:
    def __init__(self, program: list[str], jobs: int, timeout: float, progress: _runs.Progress) -> None:
        self.program, self.jobs, self.timeout, self.progress = program, jobs, timeout, progress
        self.pool = ThreadPoolExecutor(jobs)
        self.tried = 0
        self.unreliable = False

    def run(self, seed: int, plan: list[Switch] | None = None) -> Outcome:
        with tempfile.TemporaryDirectory() as folder, open(Path(folder, "output"), "w+b") as output:
            log, plan_file = Path(folder, "log"), Path(folder, "plan")
            log.touch()
            command = [sys.executable, f"-Xschedule={seed}", f"-Xschedule_log={log}"]
            if plan is not None:
                plan_file.write_text(json.dumps(plan))
                command.append(f"-Xschedule_plan={plan_file}")
            process = subprocess.Popen(command + self.program, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            failure = None
            if not _runs.wait(process, self.timeout):
                failure = TIMED_OUT
            elif status := process.returncode:
                failure = REASONS.get(status, f"exits with status {status}")
            elif output.seek(0) == 0 and any(b"Exception in thread " in line for line in output):
                failure = "has an uncaught exception in a thread"
            return Outcome(seed, failure, _runs.ending(output, 60), json.loads(log.read_bytes() or "{}"))

    def search(self, runs: int) -> Outcome | None:
        """Return the first run that fails. The first of all tells which seeds suit the program's length."""
        first = self.run(0)
        start = first.log.get("first_seed", 1)
        later = () if first.failure else self.pool.map(self.run, range(start, start + runs - 1), buffersize=self.jobs)
        for outcome in itertools.chain([first], later):
            self.tried += 1
            self.unreliable |= outcome.log.get("unreliable", False)
            self.progress.show(f"tried {self.tried:,} of {runs:,} schedules")
            if outcome.failure:
                return outcome
        return None

    def shrink(self, found: Outcome) -> list[Switch] | None:
        """Drop switches, in ever smaller groups, while the failure stays. Return None if it doesn't repeat."""
        switches: list[Switch] = found.log.get("switches", [])
        if self.run(found.seed).failure != found.failure:
            return None
        size, budget = len(switches), SHRINK_RUNS
        while size and switches and budget > 0:
            self.progress.show(f"looking for the switches that matter, among {len(switches):,}")
            # Later switches go first, since dropping an early one changes all that follows.
            starts = range(0, len(switches), size)[::-1][:budget]
            plans = (switches[:start] + switches[start + size :] for start in starts)
            for outcome in self.pool.map(lambda plan: self.run(found.seed, plan), plans, buffersize=self.jobs):
                budget -= 1
                if outcome.failure == found.failure and len(outcome.log.get("switches", switches)) < len(switches):
                    switches = outcome.log["switches"]
                    size = min(size, len(switches))
                    break
            else:
                size //= 2
        return switches


def describe(switch: Switch) -> str:
    if not switch["at"]:
        return f'"{switch["from"]}" ends, and "{switch["to"]}" runs next'
    verb = "waits" if switch["waited"] else "is stopped"
    source = f"\n       {switch['source']}" if switch["source"] else ""
    return f'"{switch["from"]}" {verb} at {switch["at"]}, and "{switch["to"]}" runs next{source}'


def show_switches(switches: list[Switch] | None) -> None:
    if switches is None:
        print("The seed did not repeat the failure, which may come from outside the threads,")
        print("or from runs that share files or ports. Try --jobs 1.")
    elif not switches:
        print("No switch matters: it fails when the threads simply take turns, each until it waits.")
    else:
        print("The switches that matter:")
        for number, switch in enumerate(switches[:SHOWN_SWITCHES], 1):
            print(f"  {number}. {describe(switch)}")
        if len(switches) > SHOWN_SWITCHES:
            print(f"  and {len(switches) - SHOWN_SWITCHES:,} more")


def interpreter_name() -> str:
    name = os.path.basename(sys.executable)
    return name if shutil.which(name) == sys.executable else sys.executable


def main(progress: _runs.Progress) -> int:
    parser = _runs.new_parser("explore", __doc__)
    count, cores = _runs.positive(int), os.process_cpu_count() or 1
    parser.add_argument("--runs", type=count, default=1000, metavar="N", help="schedules to try (default: 1000)")
    parser.add_argument("--jobs", type=count, default=cores, metavar="N", help="runs at a time (default: all cores)")
    parser.add_argument(
        "--timeout", type=_runs.positive(float), default=60, metavar="SECONDS", help="for each run (default: 60)"
    )
    options = parser.parse_args()
    explorer = Explorer(_runs.program_of(parser, options), options.jobs, options.timeout, progress)
    found = explorer.search(options.runs)
    progress.clear()
    if found is None:
        print(f"No failure in {explorer.tried:,} schedules.")
    else:
        print(f"Schedule {explorer.tried:,} fails: the program {found.failure}.\n\n{found.output}")
        command = shlex.join([interpreter_name(), "-X", f"schedule={found.seed}", *explorer.program])
        print(f"To repeat it:\n    {command}\n", flush=True)
        if found.failure != TIMED_OUT:
            switches = explorer.shrink(found)
            progress.clear()
            show_switches(switches)
    if explorer.unreliable:
        print("The program waits for real I/O, so replay is unreliable.")
    explorer.pool.shutdown(cancel_futures=True)
    return int(found is not None)


if __name__ == "__main__":
    _runs.run_main(main)
