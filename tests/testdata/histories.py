"""Races threads on one container, and prints each history of calls as a line of JSON."""

import itertools
import json
import random
import sys
from collections import deque

from support import in_parallel

THREADS, CALLS, HISTORIES = 3, 400, 12

# The operations take a container and two small ints. linearizability_test.go has their models.
SEQUENCE = {
    "append": lambda c, a, b: c.append(a),
    "extend": lambda c, a, b: c.extend((a, b)),
    "pop": lambda c, a, b: c.pop(),
    "remove": lambda c, a, b: c.remove(a),
    "clear": lambda c, a, b: c.clear(),
    "store first": lambda c, a, b: c.__setitem__(0, a),
    "first": lambda c, a, b: c[0],
    "snapshot": lambda c, a, b: list(c),
    "length": lambda c, a, b: len(c),
}
KINDS = {
    "list": (
        list,
        SEQUENCE
        | {
            "prepend": lambda c, a, b: c.insert(0, a),
            "pop first": lambda c, a, b: c.pop(0),
            "sort": lambda c, a, b: c.sort(),
        },
    ),
    "deque": (
        deque,
        SEQUENCE
        | {
            "prepend": lambda c, a, b: c.appendleft(a),
            "pop first": lambda c, a, b: c.popleft(),
            "reverse": lambda c, a, b: c.reverse(),
        },
    ),
    "dict": (
        dict,
        {
            "store": lambda c, a, b: c.__setitem__(a, b),
            "update": lambda c, a, b: c.update({a: b}),
            "get": lambda c, a, b: c[a],
            "pop": lambda c, a, b: c.pop(a),
            "popitem": lambda c, a, b: c.popitem(),
            "setdefault": lambda c, a, b: c.setdefault(a, b),
            "clear": lambda c, a, b: c.clear(),
            "snapshot": lambda c, a, b: sum(list(c.items()), ()),
        },
    ),
    "set": (
        set,
        {
            "add": lambda c, a, b: c.add(a),
            "remove": lambda c, a, b: c.remove(a),
            "has": lambda c, a, b: int(a in c),
            "pop": lambda c, a, b: c.pop(),
            "toggle": lambda c, a, b: c.symmetric_difference_update({a}),
            "clear": lambda c, a, b: c.clear(),
            "snapshot": lambda c, a, b: sorted(c),
        },
    ),
}


def as_ints(result):
    return [] if result is None else [result] if isinstance(result, int) else list(result)


def client(number, container, operations, clock, seed):
    rng = random.Random(seed)
    plan = [(name, rng.randrange(12), rng.randrange(12)) for name in rng.choices(list(operations), k=CALLS)]

    def run():
        calls = []
        for name, a, b in plan:
            operation = operations[name]
            start = next(clock)
            try:
                result = operation(container, a, b)
            except (LookupError, ValueError):
                result = -1
            end = next(clock)
            calls.append(dict(Client=number, Name=name, A=a, B=b, Start=start, End=end, Result=as_ints(result)))
        return calls

    return run


make, operations = KINDS[sys.argv[1]]
for history in range(HISTORIES):
    container, clock = make(), itertools.count()
    parts = in_parallel(*[client(n, container, operations, clock, history * THREADS + n) for n in range(THREADS)])
    print(json.dumps([call for part in parts for call in part]))
