"""The short ways through containers and built-ins give what the ordinary ways do, in hot code too."""
import bisect
import enum
import functools
import heapq
import itertools
import math
import operator
import random
import zlib
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple

Point = namedtuple("Point", "x y")
Level = enum.IntEnum("Level", "LOW MIDDLE HIGH")
ROUNDS = 3000


class Boxed:
    """Equal to its content, by methods that no short way may pass over."""

    def __init__(self, content):
        self.content = content

    def __hash__(self):
        return hash(self.content)

    def __eq__(self, other):
        return self.content == getattr(other, "content", other)

    def __lt__(self, other):
        return self.content < getattr(other, "content", other)

    def __gt__(self, other):
        return self.content > getattr(other, "content", other)

    def __repr__(self):
        return f"Boxed({self.content})"


def number(rng):
    n = rng.randrange(-3, 90)
    return rng.choice([n, n, n, n * 1024, float(n), n / 4, n > 40, n << 70, Boxed(n), Level(n % 3 + 1)])


def key(rng):
    x, y = rng.randrange(-1, 6), rng.randrange(6)
    return rng.choice([number(rng), (x, y), Point(x, y), (float(x), y), ((x, y), 1), Boxed((x, y)), (x,) * 20, frozenset([x])])


def plain(rng):
    return rng.randrange(400) * 37


def attempt(function, *args):
    try:
        return function(*args)
    except (AttributeError, LookupError, ValueError, TypeError, ArithmeticError) as error:
        return type(error).__name__


def check(steps):
    for pick in plain, number, key:
        crc, rng = 0, random.Random(steps.__name__)
        for result in steps(rng, lambda: pick(rng)):
            crc = zlib.crc32(repr(result).encode(), crc)
        print(steps.__name__, pick.__name__, crc)


@check
def sets(rng, pick):
    a, b = set(), set()
    for i in range(ROUNDS):
        a.add(pick())
        a.discard(pick())
        b.add(pick())
        yield pick() in a, len(a & b), a <= b, a.isdisjoint(b)
        if i % 16 == 0:
            yield list(a & b), list(a - b), list(a | b), list(a ^ b), [k for k in a], list(set(list(b)))
        if rng.random() < 0.02:
            yield attempt(a.pop)
            a, b = b, a & b


@check
def dicts(rng, pick):
    d, groups, recent = {}, defaultdict(list), OrderedDict()
    for i in range(ROUNDS):
        d[pick()] = i
        groups[k := pick()].append(i)
        recent[k] = i
        recent.move_to_end(k)
        record = {"a": i, "b": k, "c": 0}
        del record["abc"[i % 3]]
        record["d"] = d.setdefault(pick(), i)
        yield d.pop(pick(), None), d.get(pick()), record, len(groups), hash(k)
        if len(recent) > 9:
            del recent[next(reversed(recent) if i % 2 else iter(recent))]
        if i % 64 == 0:
            yield d.copy(), recent, Counter(list(d) + list(recent)), list(d.keys() & groups.keys())


@check
def heaps(rng, pick):
    heap, pairs, ordered = [], [], []
    for i in range(ROUNDS):
        yield attempt(heapq.heappush, heap, pick())
        heapq.heappush(pairs, (rng.randrange(9) / 2, (rng.randrange(3), number(rng))))
        if rng.random() < 0.4:
            yield attempt(heapq.heappop, heap), heapq.heapreplace(pairs, (i % 7, (1, 2))), heapq.heappop(pairs)
        bisect.insort(ordered, n := number(rng))
        yield bisect.bisect_left(ordered, n), bisect.bisect_right(ordered, 20, min(i, 3))
        yield bisect.bisect_right(tuple(ordered), n), bisect.bisect_left((b"", b"1", b"10", b"2", b"\xff"), b"%d" % i)
    yield pairs, ordered


@check
def reductions(rng, pick):
    window, items = deque(maxlen=5), []
    for i in range(ROUNDS):
        window.extend(items[:i % 3])
        window.append(item := pick())
        items.insert(i % 5 - 2, item)
        if len(items) > 14:
            items.extend([items.pop(), items.pop(1)][:i % 2])
        yield items.index(item) if item in items else None, window[-1], tuple(items), all(items), any(items[3:4])
        try:
            yield min(window), max(items), min(items[-3:]), sorted(items), sum(window), sum(items[2:-2])
        except TypeError:
            yield None


@check
def iterators(rng, pick):
    bound = functools.partial(dict, a=1)
    cached = functools.lru_cache(maxsize=5)(lambda *args: args)
    for _ in range(ROUNDS // 20):
        items = [pick() for _ in range(rng.choice([0, 3, 64, 150]))]
        source = iter(items)
        bound.keywords[rng.choice("abc")] = len(items)
        bound.keywords.pop(rng.choice("abc"), None)
        yield bound(), bound(), bound(b=0)
        yield list(itertools.islice(source, 70)), next(source, None), list(enumerate(source, 2**61 - 3))
        yield list(itertools.islice(itertools.cycle(items), 2, 200)), list(itertools.pairwise(items))
        yield list(itertools.chain(items, (), range(70), itertools.repeat(0, 70), reversed(items))), list(itertools.batched(items, 4))
        yield list(itertools.permutations(items[:5], 3)), list(itertools.product(items[:3], range(4), repeat=2))
        yield [cached(*items[i:i + i % 3]) for i in range(9)], cached.cache_info()
        yield attempt(lambda: list(map(operator.attrgetter("real"), items))), list(map(str, items))


@check
def numbers(rng, pick):
    column = array("h")
    for i in range(ROUNDS):
        n, x = rng.getrandbits(rng.choice([5, 64, 100])) - 9, rng.random() * 40 - 9
        yield divmod(n, i % 5 * 2 - 3), hash(n << i), hex(n), round(x), math.floor(x), math.gcd(n, i), math.isclose(x, x + i * 1e-11)
        yield attempt(math.isqrt, n), attempt(column.append, pick()), int.from_bytes(rng.randbytes(i % 18), "little" if i % 2 else "big")
    floats = [rng.random() for _ in range(50)]
    yield sum(column), column.count(37), math.fsum(floats), math.prod(floats), math.sumprod(floats, floats), math.perm(300, 200)

@check
def operators(rng, pick):
    items = list(range(12))
    for i in range(ROUNDS):
        n, x, start, stop = rng.randrange(-5, 40), rng.randrange(-40, 40) / 4, rng.randrange(-14, 14), rng.randrange(-14, 14)
        z, huge = complex(x, n), 3**200 * n
        yield z * z + x, z - z / 2, z.imag, abs(z), math.hypot(x, n), x % 1.5, x // 2, x**2, n**3, pow(n, i, 97), x.is_integer()
        yield huge * n, huge + (3**200 << i % 70), huge - huge + n, huge + (2**64 << i % 320) - 1 + 2**63, huge & 7**150, huge ^ -(7**150)
        yield items[start:stop:n % 5 * 2 - 3], items[:2] * (n % 4), list(set(items[start:])), list(set(k * n % 70 for k in range(i % 90)))
        items[start:stop] = [i % 40] * len(items[start:stop]) if i % 2 else items[start:stop][::-1]
        items += [pick()]
        items.pop()


class Pair:
    def __init__(self):
        self.first, self.second = 1, 2


def views(mapping):
    yield from mapping
    yield from mapping.values()
    yield from mapping.items()


def matched(subject):
    match subject:
        case {"kind": "pair", "left": left, "right": right}:
            return left, right
        case {"kind": kind, **rest}:
            return kind, rest


for turn in range(ROUNDS):
    pair = Pair()
    del pair.first
    assert not hasattr(pair, "first") and pair.second == 2
    if turn % 3:
        pair.first = turn
    assert list(vars(pair)) == (["second", "first"] if turn % 3 else ["second"])
    assert list(views({"a": turn, 2: None})) == ["a", 2, turn, None, ("a", turn), (2, None)]
    assert matched({"right": turn, "left": None, "kind": "pair"}) == (None, turn)
    assert matched({"kind": "pair", "left": 1}) == ("pair", {"left": 1}) and matched({}) is None

for sequence in ("", "abc", "añ€😀" * 100, (), (1, None, "x") * 100):
    backwards = reversed(sequence)
    assert [*itertools.islice(backwards, 1), *backwards] == list(sequence[::-1])
    assert list(backwards) == [] and operator.length_hint(backwards) == 0
    assert set(sequence) == {item for item in sequence}
words = [f"w{n % 3000}" for n in range(5000)]
assert sorted(set(words)) == sorted(words[:3000])

assert int | str | None == None | str | int and hash(int | str) == hash(str | int)
assert int | str | int == str | int != int | bytes and int | int is int
assert (int | list[int] | str) == (str | int | list[int]) != (str | int)
many = [int, str, bytes, float, complex, list, dict, set, tuple]
assert functools.reduce(operator.or_, many).__args__ == tuple(many)
