import mmap
import re

from outcomes import show

with open("data", "w+b") as file:
    file.write(b"one\ntwo\nthree")
    file.flush()
    m = mmap.mmap(file.fileno(), 0)
    frozen = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    private = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)

assert (m.readline(), m.read(2), m.read_byte(), m.tell()) == (b"one\n", b"tw", ord("o"), 7)
assert (m.find(b"e"), m.find(b"e", 0), m.rfind(b"e", 0, -1)) == (11, 2, 11)
assert re.findall(rb"t\w+", m) == [b"two", b"three"]
m[:3] = b"ONE"
m.move(4, 0, 3)
private[0] = ord("x")
assert frozen[:] == b"ONE\nONE\nthree"
m.resize(16)
m.seek(-3, 2)
m.write(b"end")
m.flush()
with open("data", "rb") as file:
    assert file.read() == b"ONE\nONE\nthreeend"

with mmap.mmap(-1, 8) as closed:
    assert list(closed) == [b"\0"] * 8
show(
    """
m, frozen, closed
m[16]
m[::-5]
m.write(b"!")
m.seek(17)
m.move(10, 0, 7)
m.__setitem__(0, 256)
m.__setitem__(slice(2), b"abc")
frozen.__setitem__(0, 0)
frozen.resize(1)
memoryview(frozen).readonly
len(closed)
mmap.mmap(-1, 0)
mmap.mmap(-1, -1)
mmap.mmap(999, 8)
mmap.mmap(-1, 8, prot=mmap.PROT_READ, access=mmap.ACCESS_READ)
""",
    **globals(),
)
