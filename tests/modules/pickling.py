"""The built-in pickler writes what the library's Python one reads, and the other way round."""

import collections
import dataclasses
import fractions
import io
import pickle
import random

from support import in_parallel, raises

rng = random.Random(4)
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)


@dataclasses.dataclass
class Point:
    x: object
    y: object


def sample(depth):
    def several():
        return [sample(depth - 1) for _ in range(rng.randrange(5))]

    makers = [
        lambda: rng.choice([None, True, False, -0.5, 1e300, int, len, type(None)]),
        lambda: rng.choice([-1, 1]) * 2 ** rng.choice([0, 7, 8, 15, 16, 31, 63, 64, 2100]) - rng.randrange(2),
        lambda: "".join(rng.choices("a\\\n\0é€😀\ud800", k=rng.choice([0, 3, 300]))),
        lambda: rng.choice([bytes, bytearray])(rng.randbytes(rng.choice([0, 3, 300]))),
        lambda: rng.choice([set, frozenset])(range(rng.randrange(4))),
        lambda: fractions.Fraction(rng.randrange(9), 7),
    ]
    if depth:
        makers += [
            several,
            lambda: tuple(several()),
            lambda: rng.choice([dict, collections.OrderedDict])(enumerate(several())),
            lambda: collections.deque(several()),
            lambda: Point(sample(depth - 1), several()),
        ] * 2
    return rng.choice(makers)()


for value in [*(sample(3) for _ in range(60)), list(range(2001)), [b"x" * 70_000, "y" * 70_000, *range(40_000)]]:
    for protocol in PROTOCOLS:
        data = pickle.dumps(value, protocol)
        assert pickle.loads(data) == pickle.load(io.BytesIO(data)) == pickle._loads(data) == value
        assert pickle.loads(pickle._dumps(value, protocol)) == value

for protocol in PROTOCOLS:
    print(pickle.dumps([1, 300, -1, 2**40, 0.5, "é", b"b", (None, True), {"k": Point}], protocol))
    cycle = ([],)
    cycle[0].append(cycle)
    copied = pickle.loads(pickle.dumps(cycle, protocol))
    assert copied[0][0] is copied

# A file is left just after the pickle.
file = io.BytesIO(pickle.dumps(1, 0) + pickle.dumps("two") + b"rest")
assert (pickle.load(file), pickle.load(file), file.read()) == (1, "two", b"rest")

buffers = []
data = pickle.dumps(pickle.PickleBuffer(bytearray(b"far")), buffer_callback=buffers.append)
assert bytes(pickle.loads(data, buffers=buffers)) == b"far"

with raises(pickle.UnpicklingError, "pickle data was truncated"):
    pickle.loads(pickle.dumps("text")[:-3])
with raises(TypeError) as caught:
    pickle.dumps({"key": [(c for c in "")]})
assert caught.exception.__notes__ == ["when serializing list item 0", "when serializing dict item 'key'"]

shared = {"numbers": list(range(500))}
assert in_parallel(*[lambda: pickle.loads(pickle.dumps(shared))] * 4) == [shared] * 4
