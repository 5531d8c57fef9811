"""A round shares a few fresh objects among threads, and then checks that they are sound."""

import array
import collections
import functools
import io
import random
import sys
import warnings

from support import in_parallel

from .operations import NAMES, Actor
from .specimens import MAKERS, discovered_makers

STEPS = 150  # for each thread in a round
BURST = 20  # additions to the ledger at each step

# Each function adds one to a number. Names come and go beside it, so that the tables that hold it are replaced.
TALLIES = compile(
    """
class Tally:
    def __init__(self): self.total = 0
total, tally, table = 0, Tally(), {"total": 0}
def churn(namespace, n):
    if n % 16 == 0: namespace[f"name{n}"] = n
    if n % 48 == 1: namespace.pop(f"name{n - 1}", None)
def to_global(n):
    global total
    total += 1
    churn(globals(), n)
def to_attribute(n):
    tally.total += 1
    if n > 999: churn(vars(tally), n)
def to_item(n):
    table["total"] += 1
    churn(table, n)
""",
    "<tallies>",
    "exec",
)


def tally_ledger(adder, total):
    def make():
        exec(TALLIES, namespace := {})
        return namespace

    return make, lambda ledger, n: ledger[adder](n), lambda ledger: eval(total, ledger)


# A ledger is only added to, so that it shows a lost update. Each has a maker, an adder and a size.
LEDGERS = [
    (list, lambda ledger, n: ledger.append(n), len),
    (dict, lambda ledger, n: ledger.setdefault(n), len),
    (set, lambda ledger, n: ledger.add(n), len),
    (collections.deque, lambda ledger, n: ledger.appendleft(n), len),
    (bytearray, lambda ledger, n: ledger.append(1), len),
    (lambda: array.array("q"), lambda ledger, n: ledger.append(n), len),
    (io.BytesIO, lambda ledger, n: ledger.write(b"x"), io.BytesIO.tell),
    (io.StringIO, lambda ledger, n: ledger.write("x"), io.StringIO.tell),
    tally_ledger("to_global", "total"),
    tally_ledger("to_attribute", "tally.total"),
    tally_ledger("to_item", "table['total']"),
]


def check_sound(target):
    kind = type(target)
    if kind in (list, dict, set, bytearray, array.array, collections.deque, collections.OrderedDict):
        items = [item for item in target]
        assert len(items) == len(target), f"a {kind.__name__} of {len(target)} gives {len(items)} items"
        if kind in (dict, set, collections.OrderedDict):
            plain = [item for item in items if type(item) in (int, str, bytes)]
            assert len(set(plain)) == len(plain) and all(item in target for item in plain), plain


def run_round(seed, make, threads, faults):
    shared = [*make(), iter(())]
    new_ledger, add, size = LEDGERS[seed % len(LEDGERS)]
    ledger = new_ledger()

    def work(number):
        actor = Actor(random.Random(seed * threads + number), shared, faults)
        for first in range(number * STEPS * BURST, (number + 1) * STEPS * BURST, BURST):
            actor.act()
            for n in range(first, first + BURST):
                add(ledger, n)
        return "finished"

    outcomes = in_parallel(*[functools.partial(work, number) for number in range(threads)])
    if faults:
        raise faults[0]
    assert outcomes == ["finished"] * threads, "a thread was lost"
    assert size(ledger) == threads * STEPS * BURST, f"ledger {seed % len(LEDGERS)} lost an update"
    finished, shared[:] = shared[:], [None]  # so that no meddler changes them now
    for target in finished:
        check_sound(target)
    NAMES.clear()


def all_makers():
    with warnings.catch_warnings(action="ignore"):
        return [*MAKERS.items(), *discovered_makers()]


def run(seeds, threads):
    """Runs a round for each seed, and returns how many. Consecutive seeds take the makers in turn."""
    makers, faults, rounds = all_makers(), [], 0
    warnings.simplefilter("ignore")
    sys.unraisablehook = lambda report: report.exc_type is SystemError and faults.append(report.exc_value)
    for rounds, seed in enumerate(seeds, 1):
        name, make = makers[seed % len(makers)]
        try:
            run_round(seed, make, threads, faults)
        except BaseException as fault:
            fault.add_note(f"in the round with seed {seed}, on {name}")
            raise
    return rounds
