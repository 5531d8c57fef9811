# gorgon only: CPython refuses to resize memory that is exported.
from support import raises

data = bytearray(b"abcdef")
view = memoryview(data)[2:]
data += bytes(1000)
view[0] = ord("C")
assert data[:6] == b"abCdef"

del data[3:]
for use in view.tobytes, view.tolist, lambda: view[3], lambda: bytes(view), lambda: view.__setitem__(3, 0):
    with raises(BufferError, "memoryview: the underlying buffer has shrunk"):
        use()
