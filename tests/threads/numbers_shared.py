# gorgon only
import random
from array import array

from support import in_parallel

items = array("i")


def fill():
    for n in range(2000):
        items.append(n)


in_parallel(*[fill] * 4)
assert sorted(items) == sorted(list(range(2000)) * 4)

shared, alone = random.Random(1), random.Random(1)
drawn = in_parallel(*[lambda: [shared.random() for _ in range(2000)]] * 4)
assert sorted(x for part in drawn for x in part) == sorted(alone.random() for _ in range(8000))
