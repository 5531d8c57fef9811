"""Special methods, descriptors and spread calls that machine code has learnt, and that then behave otherwise."""
import collections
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
