import pickle
from itertools import islice

from outcomes import outcome, show

BOUNDS = [0, 5, -7, 2**61, 2**63 - 1, -(2**63), 2**70]
SLICES = [slice(None), slice(1, -1), slice(None, None, -2), slice(-(2**80), 2**80, 2**62)]

for start in BOUNDS:
    for stop in BOUNDS:
        for step in 1, -3, 2**62, -(2**63):
            r = range(start, stop, step)
            print(r, outcome(len, r), hash(r) == hash(r[:]), list(islice(r, 3)), list(islice(reversed(r), 3)))
            print([r[s] for s in SLICES], [outcome(r.index, n) for n in BOUNDS], outcome(r.__getitem__, -2))
for s in SLICES:
    print([s.indices(n) for n in (0, 10, 2**90)])

for r in range(5), range(2**70, 2**70 + 5):
    it = iter(r)
    next(it)
    assert list(pickle.loads(pickle.dumps(it))) == list(it) == list(r[1:])
assert range(3).index(2.0) == 2
assert range(3).count(1 + 0j) == 1
assert {slice(1, 2): 0}[slice(1, 2, None)] == 0

show(
    r"""
range()
range(1,2,3,4)
range(1,2,0)
range(a=1)
range(1)[1]
range(1)['']
range(1).index(2)
range(1).index('')
len(range(2**70))
iter(range(3)).__reduce__()
reversed(range(3)).__reduce__()
iter(range(2**70)).__setstate__('')
iter(range(2)).__setstate__('')
range(2).__reduce__()
slice()
slice(1,2,3,4)
slice(1).indices(-1)
slice(1,2,0).indices(1)
slice('').indices(1)
hash(range(2,9,3))==hash((3,2,3))
slice(1).__reduce__()
setattr(slice(1),'start',1)
setattr(range(1),'start',1)
setattr(1j,'real',1)
""",
)
