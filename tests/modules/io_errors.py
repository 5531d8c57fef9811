import io
import os
import pickle

from support import raises

with raises(FileNotFoundError, "[Errno 2] No such file or directory: 'missing'"):
    open("missing")
with raises(IsADirectoryError):
    open(".")
with raises(ValueError, "invalid mode: 'rr'"):
    open("f", "rr")
with raises(ValueError, "can't have unbuffered text I/O"):
    open("f", "w", 0)
with raises(ValueError, "embedded null byte"):
    open("a\0b")

with open("f", "w", encoding="ascii") as f:
    with raises(io.UnsupportedOperation, "not readable"):
        f.read()
    with raises(UnicodeEncodeError):
        f.write("é")
    with raises(TypeError):
        pickle.dumps(f)
    with raises(TypeError, "can't delete numeric/char attribute"):
        del f._finalizing
    print(f, f.buffer, f.buffer.raw)
with raises(ValueError, "I/O operation on closed file."):
    f.write("x")

with open("f", "wb") as f:
    f.write(b"ok\xff")
with open("f", encoding="utf-8") as f, raises(UnicodeDecodeError):
    f.read()
with open("f", encoding="utf-8", errors="surrogateescape") as f:
    assert f.read() == "ok\udcff"

for cls in io.BufferedReader, io.BufferedWriter, io.TextIOWrapper:
    with raises(ValueError, "I/O operation on uninitialized object"):
        cls.__new__(cls).tell()

r, w = os.pipe()
os.set_blocking(r, False)
os.set_blocking(w, False)
with open(r, "rb") as reader, open(w, "wb", 16) as writer:
    assert reader.read(1) is None
    try:
        writer.write(bytes(1 << 22))
    except BlockingIOError as error:
        taken = error.characters_written
    received = reader.read()
    writer.flush()
    assert len(received + (reader.read() or b"")) == taken
