"""New dicts, wide displays, subclasses of containers and hooks for attributes give the same in hot code."""

import zlib
from collections import Counter, OrderedDict, defaultdict, namedtuple

from outcomes import outcome

Pair = namedtuple("Pair", "left right")


class Node:
    def __init__(self, *args, **named):
        self.args, self.named = args, named

    def method(self, a=0, *, b=1):
        return a, b

    def __call__(self, x):
        return "instance", x


class Text(str):
    __hash__ = str.__hash__

    def __eq__(self, other):
        return False


class Items(list):
    pass


class Backwards(dict):
    def __iter__(self):
        return reversed(self.keys())


class Scope(dict):
    def find(self):
        return "of the class"


def shadowed():
    scope = Scope()
    scope.find = lambda: "of the instance"
    return scope


def looped(x):
    node = Node()
    node.named = table = {"node": node, "x": x}
    size = x + x  # may leave machine code while neither is allocated
    return table["node"] is node, node.named is table, table["x"], size


def changed(x):
    table = {"a": 1, "b": [x]}
    alias, inner = table, table["b"]
    if x == "a":
        table[x] = 2
    inner.append(x + x)
    return alias["a"], table.setdefault("c", x), table.setdefault("a"), alias


def either(x):
    table = {"a": x, "b": 1} if x == "a" else {"b": x, "a": 2} if x == "b" else {"a": 3, "b": x}
    return table["a"], x + x, table


def pick(a=None, b=None):
    return a, b


def forward(*args, **named):
    return pick(*args, **named), named.get("a", 7)


class Proxy:
    __slots__ = ("target",)

    def __init__(self, target):
        object.__setattr__(self, "target", target)

    def __getattr__(self, name):
        return getattr(self.target, name)

    def __setattr__(self, name, value):
        setattr(self.target, name, value)


class Defaulted:
    def __init__(self, **named):
        vars(self).update(named)

    def __getattr__(self, name):
        if name == "find":
            return lambda: name
        raise AttributeError("no such thing")


class Doubling:
    def __getattr__(self, name):
        return 3

    def __setattr__(self, name, value):
        object.__setattr__(self, name, value * 2)


def stored(x):
    x.size = 4
    x.size += 1
    return x.size


def blamed(x):
    try:
        return x.absent
    except AttributeError as error:
        return error.name, error.obj is x, error.__traceback__.tb_next is None


WIDE = [f"[x, {i}]" for i in range(40)]
ON_NAMES = f"""{{"a": 1, "b": 2.5, "c": None}}[x]; {{"a": 1, "b": "s"}}.get(x); {{"a": [x], "b": (x, x), "c": 3}}.get(x, 0)
{{"a": lambda: x, "b": lambda: 2}}[x](); {{"a": x, "b": 2}}["a"]; {{"a": x}}["z"]; {{"a": x}}.get("z", 5); dict(a=x, b=1)[x]
{{"a": {{"b": {{"c": x}}}}}}[x]; x in {{"a": 1}}; len({{"a": x}}); looped(x); changed(x); either(x); forward(x, b=2); forward(a=x)
forward(x, a=1); forward(c=x); pick(**{{"b": x}}); Node().method(*(x,), **{{"b": 2}}); Node(*(x,), **{{"b": 2}}).named
({", ".join(WIDE)}); [({", ".join(WIDE[:15])}), ({", ".join(WIDE[:15])}), x + x]
[{{{", ".join(f"'k{i}': {item}" for i, item in enumerate(WIDE[:15]))}}}, dict({", ".join(f"k{i}=(x, [x])" for i in range(14))}), x + x]
{{{", ".join(f"'k{i}': {item}" for i, item in enumerate(WIDE))}}}""", ["a", "b", "".join("aa")[:1]], ["c", "z", Text("a"), 1, 2**62, []]
ON_CONTAINERS = """[k for k in x]; sum(1 for _ in x); [v for v in x.values()]; [k for k, _ in x.items()]; [(i, k) for i, k in enumerate(x)]
[k for k, _ in zip(x, x)]""", [defaultdict(int, a=1, b=2), Counter("abb"), Items([1, 2]), Pair(3, 4), "añ€😀"], [
    OrderedDict(b=1, a=2), Backwards(a=1, b=2), {1: 2}, "ab", 3,
]
ON_SCOPES = "x.find(); (lambda found: found())(x.find)", [Scope(), Scope(a=1)], [shadowed(), {}]
ON_HOOKS = "x.find(); x.size; stored(x); blamed(x); stored(Doubling()); Doubling().size", [Proxy(Scope()), Defaulted(), Doubling()], [
    Defaulted(absent=1, find=int), Proxy(1), Proxy(Defaulted()), Scope(),
]
ON_COMPLEX = "x**2; x**2 + x", [1j, -0.5 + 2j, complex(-0.0, 0.0), complex(0.0, -1)], [1e200j, 1e154 + 1e154j, complex("nan"), complex("inf"), 3]
ON_CALLEES = "x(1); x(x=1)", [Node(), Node()], [pick, lambda x: x, Node().method, str, 3]

for sources, usual, odd in ON_NAMES, ON_CONTAINERS, ON_SCOPES, ON_HOOKS, ON_COMPLEX, ON_CALLEES:
    for source in sources.replace("\n", "; ").split("; "):
        function = eval("lambda x: " + source)
        outcomes = [outcome(function, x) for x in usual * 20 + (usual + odd) * 10]
        print(source[:60], zlib.crc32("".join(outcomes).encode()), [text[:60] for text in outcomes[-len(odd):]])
