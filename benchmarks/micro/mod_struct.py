"""struct and array."""
import struct
from array import array

from harness import N

record = struct.Struct("<IHd8s")
packed = record.pack(1, 2, 3.5, b"name")
many = packed * N
ints = list(range(N))
layout = f">{N}i"
column = array("i", ints)
raw = column.tobytes()
buffer = bytearray(64)


def fill() -> array[float]:
    result = array("d")
    for i in ints:
        result.append(i)
    for i in ints:
        result[i] *= 2
    return result


record.pack(1, 2, 3.5, b"name")
record.unpack(packed)
record.pack_into(buffer, 4, 1, 2, 3.5, b"name")
struct.pack(">HH", 1, 2)
struct.unpack_from("<I", packed, 2)
struct.pack(layout, *ints)
struct.unpack(layout, raw)
list(record.iter_unpack(many))
array("i", ints)
array("i", raw)
column.tolist()
column.tobytes()
column[1:-1]
column.index(N - 1)
sum(column)
fill()
