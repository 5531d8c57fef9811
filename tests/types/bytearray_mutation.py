"""A bytearray changes as a list of its bytes does."""

import pickle
import random

from support import raises

rng = random.Random(3)


def bound():
    return rng.choice([None, *range(-8, 9)])


def attempt(target, name, args):
    try:
        return getattr(target, name)(*args)
    except (IndexError, ValueError) as error:
        return type(error)


data, model = bytearray(), []
for _ in range(5000):
    byte, index, new = rng.randrange(4), rng.randint(-9, 9), rng.randbytes(rng.randint(1, 4))
    span = slice(bound(), bound(), rng.choice([1, 1, 2, -1, -3]))
    name, *args = rng.choice(
        [
            ("append", byte),
            ("extend", new),
            ("extend", list(new)),
            ("insert", index, byte),
            ("pop", index),
            ("remove", byte),
            ("reverse",),
            ("__setitem__", index, byte),
            ("__setitem__", span, new),
            ("__delitem__", index),
            ("__delitem__", span),
        ]
    )
    assert attempt(data, name, args) == attempt(model, name, args), (name, args)
    assert list(data) == model, (name, args)

data = bytearray(b"abc")
data[1:2] = data
data += b"!"
data *= 2
assert data == b"aabcc!aabcc!"
data.resize(2)
data.resize(4)
assert data == b"aa\0\0"
assert all(pickle.loads(pickle.dumps(data, protocol)) == data for protocol in range(6))

# What is made from a bytearray doesn't change with it.
made = [bytes(data), data.decode(), data.decode("latin-1"), data[:], data.strip(), data.split()[0], b"".join([data])]
before = repr(made)
data[0] = 0x7A
assert repr(made) == before

with raises(ValueError, "byte must be in range(0, 256)"):
    data.append(256)
with raises(MemoryError):
    data *= 2**60
assert bytearray.fromhex("01 ff").hex(":") == "01:ff"
