"""Racing changes to a bytearray lose no bytes."""

from support import in_parallel

data = bytearray()


def grow():
    for _ in range(2000):
        data.append(1)
        data.extend(b"\2\2")
        data.insert(0, 3)
        data.pop()


in_parallel(*[grow] * 4)
assert len(data) == 4 * 2000 * 3
assert set(data) <= {1, 2, 3}
