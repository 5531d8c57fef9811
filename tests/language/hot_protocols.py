"""Special methods, descriptors and spread calls that machine code has learnt, and that then behave otherwise."""
import abc
import collections.abc
import datetime
import enum
import functools
import operator
import zlib


def outcomes(function, usual, *unusual):
    """Warm the function up on the usual arguments before each of the others."""
    for args in (usual, *unusual):
        for _ in range(12):
            function(*usual)
        try:
            print(function.__name__, function(*args))
        except Exception as error:
            print(function.__name__, type(error).__name__, error)


class Echo:
    """Each special method returns what the instance holds."""

    calls = 0

    def __init__(self, answer):
        self.answer = answer

    def reply(self, *_):
        Echo.calls += 1
        return self.answer

    def __lt__(self, other):
        Echo.calls += 1
        return self.answer

    def __eq__(self, other):
        Echo.calls += 1
        return self.answer

    def __gt__(self, other):
        return "reflected"

    __contains__ = __call__ = reply


class Slow(Echo):
    """The same, through methods that cannot be inlined."""

    def reply(self, other=None):
        for _ in range(2):
            Echo.calls += 1
        return self.answer

    __lt__ = __eq__ = __contains__ = __call__ = reply


def compares(a, b):
    return a < b, a == b, a != b, "less" if a < b else "not", 1 if a != b else 2, not a == b


def contains(a, b):
    return b in a, b not in a, "in" if b in a else "out", a(b)


ANSWERS = False, 0, "yes", [], None, NotImplemented
for kind in Echo, Slow:
    outcomes(compares, (kind(True), kind(True)), *[(kind(answer), kind(answer)) for answer in ANSWERS], (kind(NotImplemented), 1))
    outcomes(contains, (kind(True), 1), *[(kind(answer), 1) for answer in ANSWERS[:-1]])


def against_number(a):
    return a < 1, a != 2.5


outcomes(against_number, (Echo(False),), (Echo(NotImplemented),), (Echo("x"),))
print(Echo.calls)


def tests_truth(a):
    return bool(a), not a, "true" if a else "false"


def measures(a):
    return len(a), tests_truth(a)


for base in Echo, Slow:
    truthy, sized = type("Truthy", (base,), {"__bool__": base.reply}), type("Sized", (base,), {"__len__": base.reply})
    outcomes(tests_truth, (truthy(True),), (truthy(False),), (truthy(1),), (truthy(None),))
    outcomes(measures, (sized(2),), (sized(0),), (sized(True),), (sized(-1),), (sized(1.0),), (sized(1 << 70),))
print(Echo.calls)


class Checked:
    def __set_name__(self, owner, name):
        self.name = "_" + name

    def __get__(self, instance, owner):
        return getattr(instance, self.name)

    def __set__(self, instance, value):
        instance._size = 10 // value
        return "ignored"


class Marker:
    def __repr__(self):
        return "marker"


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Thing:
    size, mark, colour = Checked(), Marker(), Colour.RED

    def __init__(self):
        self.colour, self.items = Colour.BLUE, {}

    @property
    def width(self):
        return self._width

    @width.setter
    def width(self, value):
        self._width = 100 // value
        return "ignored"

    @functools.cached_property
    def lazy(self):
        return len(self.items)

    def __setitem__(self, key, value):
        self.items[key] = 1000 // value


def uses_descriptors(thing, n):
    thing.size = thing.width = thing["key"] = n
    thing.width += 1
    return thing.size, thing.width, thing.items, thing.mark, thing.colour.name, thing.lazy


outcomes(uses_descriptors, (Thing(), 3), (Thing(), 0), (Thing(), 2.0))
thing = Thing()
outcomes(uses_descriptors, (thing, 3))
Marker.__get__ = lambda *_: "now a descriptor"
print(uses_descriptors(thing, 3))
Colour.__get__, Colour.__set__ = (lambda self, instance, owner: self), lambda *_: print("intercepted")
print(uses_descriptors(thing, 3), Thing().colour)


def logged(function):
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper


@logged
def area(width, height=2, /, *more, unit="m", **extra):
    return width * height, more, unit, extra


def keeps(**options):
    options["seen"] = len(options)
    return options


def spreads(n, rest):
    return area(n), area(n, n, n), area(n, unit="cm"), area(n, width=1), area(n, *rest), keeps(), keeps(a=n, b=rest), {"n": n, "rest": {}}


outcomes(spreads, (3, (4, 5)), (2.5, ()), ("a", [2]), (1, None), (None, ()))


def calls_anything(functions, a, b):
    return [function(a, b) for function in functions]


outcomes(calls_anything, ([operator.add, max, divmod, "{}{}".format, functools.partial(pow, mod=7), complex], 6, 4),
         ([lambda a, b: a, Thing, Echo(1)], 1, 2), ([divmod], 1, 0), ([len], 1, 2), ([None], 1, 2))


def counts(keys):
    counter, groups, found = collections.Counter(), collections.defaultdict(list), {key for key in keys}
    for key in keys:
        counter[key] += 1
        groups[key].append(key in found)
    return list(counter.values()), list(groups.values())


outcomes(counts, ([1, "a", 1],), ([1.0, 1, True, None, (1, (2,)), int, Colour.RED, Colour.RED],), ([[]],))


def uses_dates(day, step):
    later = day + step
    return later.year, later < day, datetime.date.fromisoformat(str(later)[:10]).day


outcomes(uses_dates, (datetime.date(2024, 12, 30), datetime.timedelta(3)), (datetime.datetime(9999, 12, 30), datetime.timedelta(3)), (1, 2))


def walks_back(start, stop, step, items):
    return [i for i in reversed(range(start, stop))], [i for i in reversed(range(start, stop, step))], list(range(start, stop, step)), [x for x in reversed(items)]


outcomes(walks_back, (1, 9, 3, [1, 2]), (5, 2, 2, []), (5, 0, -2, [0]), (0, 3, 0, []), (-(1 << 61), 2 - (1 << 61), 1, "ab"))

SIDE, BIG = 48, (1 << 61) - 1


def divides(n):
    return n // 3, n % 7, n // SIDE, n % SIDE, n % 1_000_000_007, n // BIG, (n * 4) // 10, (n * 4) % BIG


edges = [sign * (base + delta) for sign in (1, -1) for base in (0, 48, 1_000_000_007, 1 << 32, BIG // 21 * 21, BIG - 2) for delta in range(-2, 3)]
print(zlib.crc32(repr([divides(n) for n in edges * 2]).encode()))
for SIDE in 5, -5, 2.5:
    print(divides(-1234))

MASK, PRIME = (1 << 64) - 1, 0x100000001B3


def mixes(h, n):
    return ((h ^ n) * PRIME) & MASK, (h * 6364136223846793005 + n) % (1 << 64), ((h << 13) - n * h) & 0xFFFFFFFF, (h * h | n) % 1024, (h * h) & -2


outcomes(mixes, (MASK - 5, 7), (-MASK, -1), (3, 1 << 200), (-(1 << 200) - 1, 1 << 63), (True, 2), (1.5, 1), (Colour.RED, 1))
MASK = -1
print(mixes(1 << 70, 1))


def make_scaler(factor):
    def scale(x, offset=factor):
        return x * factor // offset
    return scale


def applies(factor, function):
    def twice(x, by=factor):
        return function(x) * by
    return twice(1), twice(2, by=3), make_scaler(factor)(5), (lambda: factor)(), function(4, offset=2)


altered = make_scaler(2)
altered.__defaults__ = 7, 1
outcomes(applies, (2, make_scaler(3)), (0, make_scaler(3)), (1, make_scaler(0)), (2, altered), (2, lambda x, offset=0: x), (2, abs))


def splices(items, i):
    kept = items[:i]
    return (both := items[:i]) + items[i:], both, kept + [i], kept, items[:1] + [] + items[i:] + items[::2], (items[1:] if i else kept) + kept


def pairs_up(a, b, strict):
    return [(i, x) for i, x in enumerate(a, 5)], [(x, y) for x, y in zip(a, b, strict=strict)]


outcomes(splices, (list(range(8)), 3), (list(range(40)), 20), ([], 0), ((1, 2), 1))
outcomes(pairs_up, ([1, 2], (3, 4), False), ("ab", [1], False), ([1], "ab", True), ([1, 2], [1], True), (range(2), "é!", True))


def multiplies(x, y, m):
    return x * y % m, (x * y + 5) % ((1 << 61) - 1), (x * 911382323 + y) % m


def takes_apart(subject, step):
    match subject:
        case [first, *rest, last]:
            subject[:1] = subject[-1::step]
            return first, rest, last, subject[::step], subject[::-1], sum(i for i in range(len(rest), 0, step))
        case {"key": value}:
            return dict(value=value, step=step), {**subject, "more": dict()}
    head, *tail = subject
    return head, tail


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 1 << 70


def orders(a, b, pair):
    return a == Level.LOW, a < b, (a, b) < (b, a), (a, b) == pair, pair >= (b, a)


class Countdown:
    def __init__(self, n):
        self.n = n

    def __iter__(self):
        return self

    def __next__(self):
        self.n -= 1
        if 10 // self.n < -4:
            raise StopIteration
        return self.n


class Base:
    def __new__(cls, *_):
        return super().__new__(cls)

    @classmethod
    def named(cls):
        return cls.__name__


class Derived(Base):
    def __new__(cls, other=None):
        return other or super().__new__(cls)

    @classmethod
    def named(cls):
        return super().named().upper()


def makes(cls, other):
    return type(cls(other)).__name__, cls.named()


def visits(things):
    return [(thing.step(), thing.weight) for thing in things]


outcomes(multiplies, (BIG, BIG - 5, BIG - 2), (-BIG, BIG, 7), (BIG, 3, -7), (BIG, BIG, 0), (1 << 62, 1 << 62, 1 << 62), (2.0, 3, 4))
outcomes(lambda make, step: takes_apart(make(), step), (lambda: [1, 2, 3, 4], -1), (lambda: [1, 2], 0), (lambda: [1], 1), (lambda: (1, 2), 1),
         (lambda: {"key": 1}, 1), (list, 1), (lambda: "abc", 1), (lambda: collections.deque("ab"), 1))
outcomes(orders, (Level.LOW, Level.LOW, (1, 1)), (Level.LOW, Level.HIGH, (1,)), (Level.LOW, 1.5, (1, 1.5)), (2, Level.LOW, (None, 1)), (Level.LOW, 1, [1, 1]))
outcomes(orders, (1, 2, (1, 2)), (float("nan"), 1, (1, 1)), ("a", "b", ("b", "a", 1)), (1, 2, (2, None)))
outcomes(lambda n: [i for i in Countdown(n)], (4.5,), (3.5,), (3,))
outcomes(makes, (Derived, None), (Derived, "other"), (type("Further", (Derived,), {}), None), (Base, None))
kinds = [type("Kind", (), {"step": lambda self, i=i: i, "weight": i})() for i in range(12)]
outcomes(visits, (kinds,))
kinds[0].step, kinds[1].weight, type(kinds[2]).weight = (lambda: "own"), "own", property(lambda self: "computed")
print(visits(kinds))


def boxed(x, y):
    return x * y, x + 1, y - x, x < y, x == y, 3 / y, x // 3 if type(x) is int else x * 1e-300


class Registrable(abc.ABC):
    pass


KINDS = Registrable, Colour, collections.abc.Sized


def classifies(thing):
    return isinstance(thing, Registrable), isinstance(thing, KINDS), getattr(thing, "size", None), hasattr(thing, "top")


class Stack(list):
    def top(self):
        self.looks = self.looks + 1 if hasattr(self, "looks") else 0
        return self[-1] if self else len(self)


def forwards(function, args, kwargs):
    for _ in range(1):
        del _
    return function(*args, **kwargs), function(*args)


def make_picker(default):
    def pick(first=0, *, second=default):
        return first, second
    return pick


outcomes(boxed, (1e-200, 1e200), (1e308, 1e308), (float("nan"), 1e-320), (1e-200, 0), (5, 1e200), ((1 << 53) + 1, 1e100))
outcomes(boxed, (1 << 62, 1), ((1 << 63) - 1, 1 << 62), (-(1 << 63), -1), (1 << 63, 2), ((1 << 62) + 1, 2.0 ** 62), (1 << 62, 0))
outcomes(classifies, (Marker(),), (Stack(),), (Colour.RED,), (Thing(),), (3,))
Registrable.register(Marker)
print(classifies(Marker()))
outcomes(lambda stack: (stack.top(), stack.looks), (Stack([1, 2]),), (Stack(),))
outcomes(forwards, (make_picker(1), (1,), {}), (make_picker(2), (), {}), (make_picker(2), (1,), {"second": 3}), (make_picker(2), [1], {}), (abs, (1, 2), {}))
outcomes(lambda pick: pick(), (make_picker(1),), (make_picker(2),), (type(area)(make_picker(1).__code__, globals(), argdefs=(1,)),))


def adds_up(limit):
    total = 0
    while total < limit:
        total += (yield total) or 1
    return "full"


def resumes(limit, first):
    g = adds_up(limit)
    step = g.__next__
    return g.send(first), next(g), g.send(2), step(), next(g, "default"), next(g, "default")


def delegates(items):
    yield from items


outcomes(resumes, (9, None), *[(limit, None) for limit in range(7)], (9, 1))
outcomes(lambda *each: [list(delegates(items)) for items in each], ([1, 2], (3,), range(2)), ([], (), range(0)), ("ab", {1: 2}))
