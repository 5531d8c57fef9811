"""pickle and marshal."""
import marshal
import pickle
from dataclasses import dataclass

from harness import N


@dataclass
class Item:
    name: str
    count: int


records = [{"id": i, "name": f"user {i}", "score": i / 8, "tags": (i, "b")} for i in range(N)]
ints = list(range(0, N * 997, 997))
items = [Item(str(i), i) for i in range(N)]
pickles = [pickle.dumps(value) for value in (records, ints, items)]
marshalled = marshal.dumps(records)

bool(pickle.dumps(records))
pickle.dumps(ints)
bool(pickle.dumps(items))
pickle.loads(pickles[0])
pickle.loads(pickles[1])
pickle.loads(pickles[2])
bool(marshal.dumps(records))
marshal.loads(marshalled)
