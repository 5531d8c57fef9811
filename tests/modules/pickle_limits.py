# gorgon only
"""Damaged and deeply nested pickles give Python errors, in little memory."""

import io
import pickle
import random

from support import raises

rng = random.Random(5)


class DataOnly(pickle.Unpickler):
    def find_class(self, module, name):
        return dict


value = [1, 2**70, 0.5, "tëxt", b"b", bytearray(2), (None,), {"k": {1}}, frozenset([2])]
pickles = [pickle.dumps([value, value], protocol) for protocol in range(6)]
for _ in range(20_000):
    data = bytearray(rng.choice(pickles))
    for _ in range(rng.randint(1, 3)):
        data[rng.randrange(len(data))] = rng.choice([rng.choice(data), rng.randrange(256)])
    try:
        DataOnly(io.BytesIO(data)).load()
    except pickle.UnpicklingError, EOFError, ValueError, TypeError, AttributeError, OverflowError, IndexError:
        pass

assert pickle.loads(b"K\x07r\xff\xff\xff\xff0j\xff\xff\xff\xff.") == 7
with raises(pickle.UnpicklingError, "pickle data was truncated"):
    pickle.load(io.BytesIO(b"\x8e" + (2**60).to_bytes(8, "little")))

nested = []
for _ in range(100_000):
    nested = [nested]
with raises(RecursionError):
    pickle.dumps(nested)

# Whether equal short strs are one object is left to chance, and must not show.
words = [f"w{i % 700}é" for i in range(20_000)]
shared = [words[i % 700] for i in range(20_000)]
assert pickle.dumps(words) == pickle.dumps(shared)
assert pickle.loads(pickle.dumps(words)) == words
