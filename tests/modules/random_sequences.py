import _random
import random

from outcomes import show

for seed in 0, 42, -42, 2**100, 2.5, "text", b"bytes":
    r = random.Random(seed)
    print(r.random(), [r.getrandbits(n) for n in (0, 1, 32, 33, 64, 65, 200)], r.sample(range(100), 5), r.randbytes(5))
    state = r.getstate()
    first = [r.random() for _ in range(700)]
    r.setstate(state)
    assert first == [r.random() for _ in range(700)]
assert random.Random().getrandbits(128) != random.Random().getrandbits(128)

show(
    r"""
_random.Random(1,2)
_random.Random().getrandbits(-1)
_random.Random().getrandbits(2**70)
_random.Random().getrandbits(1.)
_random.Random().setstate(1)
_random.Random().setstate(())
_random.Random().setstate((999,)*625)
_random.Random().setstate((-1,)*625)
_random.Random().setstate(('',)*625)
_random.Random(x=1)
""",
    _random=_random,
)
