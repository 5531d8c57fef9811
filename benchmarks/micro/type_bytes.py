"""Methods of bytes, bytearray and memoryview."""
from harness import N

parts = [b"item%d" % (i * 7919 % 1000) for i in range(N)]
data = b" ".join(parts)
numbers = list(data)
hexed = data.hex()
buffer = bytearray(data)
view = memoryview(data)
table = bytes.maketrans(b"it", b"IT")


def fill_and_drain() -> int:
    queue = bytearray()
    for part in parts:
        queue += part
    while len(queue) > 5:
        del queue[:5]
    return len(queue)


def append_each() -> bytearray:
    result = bytearray()
    for number in numbers:
        result.append(number)
    return result


data.split()
data.partition(b"9 ")
b",".join(parts)
data.strip(b"i1")
data.upper()
data.replace(b"item", b"i")
data.translate(table)
data.find(b"absent")
data.count(b" ")
data.startswith(b"item")
data.decode()
data.hex()
bytes.fromhex(hexed)
data[5]
data[2:-2]
data + data
data == buffer
bytes(numbers)
bytes(buffer)
bytearray(N)
list(data)
sum(data)
repr(data)
buffer[2:-2]
view[2:-2].tobytes()
view.tolist()
len(memoryview(buffer))
fill_and_drain()
append_each()
