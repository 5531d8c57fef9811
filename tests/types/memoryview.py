import pickle
from array import array
from struct import unpack

from outcomes import show

data = bytearray(range(24))
view = memoryview(data)
for part in view[3:9], view[::-5], view[20:2:-3][::-1], view[5:5], view.cast("h")[1::4], view.cast("H", [2, 3, 2])[::-1]:
    print(part.tolist(), part.shape, part.strides, part.nbytes, part.c_contiguous, part.f_contiguous)
    print(part.tobytes(), part.tobytes("F"), part.hex(":", 2), bytes(part))
view[1:9:2] = view[0:4]
view[10:16] = view[12:18]
view.cast("i", [2, 3])[1, 2] = -2
print(data)
assert memoryview(array("d", [1, 2])) == memoryview(b"\1\2")
assert hash(memoryview(b"abcd")[::2]) == hash(b"ac")


class Exporter:
    released = 0

    def __buffer__(self, flags):
        return memoryview(b"abc")

    def __release_buffer__(self, view):
        self.released += 1


exporter = Exporter()
with memoryview(exporter) as outer:
    inner = outer[1:]
assert (exporter.released, inner.tobytes()) == (0, b"bc")
inner.release()
assert exporter.released == 1

m = memoryview(bytearray(8))
show(
    r"""
memoryview(1)
memoryview()
r[0]
m[8]
m['']
m[1,2]
m[:,:]
m[()]
m2[0]
m2[0,]
m2[0,9]
m2[0,0,0]
m0[0]
m0[()]
m0[:]
len(m0)
iter(m0)
list(m2)
m.__setitem__(0,256)
m.__setitem__(0,'')
m.__delitem__(0)
m.toreadonly().__setitem__(0,0)
m.__setitem__(slice(1),b'12')
m.__setitem__(slice(1),1)
m2.__setitem__(slice(1),b'1')
m2.__setitem__(0,1)
m0.__setitem__(0,1)
m.__setitem__('',1)
m.__setitem__((0,0),1)
hash(m)
hash(m.toreadonly())
hash(m.cast('i').toreadonly())
m.cast('x')
m.cast('i').cast('h')
m[:3].cast('i')
m[::2].cast('B')
m.cast('B',[3])
m.cast('B',[0])
m.cast('B',[''])
m.cast('B',1)
m2.cast('B',[4,2])
m[:0].cast('B',[1])
m.cast('B',[1]*65)
m.cast('B',[2**62,8])
m.cast(1)
m.cast('@i').format
m.tobytes('x')
m.tobytes(1)
m.index(1)
m2.index(1)
m0.index(1)
m2.count(1)
m.hex('ab')
m.hex(1)
m.hex('é')
pickle.dumps(m,0)
pickle.dumps(iter(m))
memoryview(array('w','a'))[0]
b''.join([m[::2]])
unpack('4B',m[::2])
m.suboffsets
m.cast('c').__setitem__(0,b'12')
m.cast('e').__setitem__(0,1e9)
m.cast('f').__setitem__(0,1e99)
m.cast('F')
""",
    m=m,
    m2=m.cast("B", [2, 4]),
    m0=m.cast("q", []),
    r=inner,
    array=array,
    pickle=pickle,
    unpack=unpack,
)
