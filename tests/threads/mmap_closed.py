# gorgon only: CPython refuses to close a map that is exported.
import mmap

from support import in_parallel, raises

for _ in range(20):
    m = mmap.mmap(-1, 1 << 20)
    view = memoryview(m)

    def read():
        try:
            while True:
                assert m.find(b"x") == -1
                assert not any(bytes(view)[:10])
        except ValueError, BufferError:
            pass

    in_parallel(read, read, m.close)
    with raises(BufferError):
        view[0]
