"""The standard library's own files can be read as any others."""

import errno
import glob
import json
import mmap
import os
import pathlib
import shutil
import sys
import tokenize
import zipfile

from support import raises

folder = os.path.dirname(json.__file__)
with open(json.__file__, "rb") as file:
    source = file.read()
    assert os.fstat(file.fileno()).st_size == len(source) == os.stat(json.__file__).st_size
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        assert mapped[:] == source
assert source == json.__loader__.get_data(json.__file__)
assert tokenize.open(json.__file__).read() == source.decode()

assert os.path.isdir(folder) and os.path.isfile(json.__file__) and not os.path.islink(json.__file__)
assert os.access(json.__file__, os.R_OK) and not os.path.exists(folder + "/absent.py")
assert os.path.samefile(folder + "/../json/./__init__.py", json.__file__)
assert not os.path.samefile(folder + "/tool.py", json.__file__)
print(sorted(os.path.basename(path) for path in glob.glob(folder + "/*.py")))
print(sorted(path.name for path in pathlib.Path(folder).with_name("xml").rglob("[E-F]*.py")))
assert {entry.name: entry.is_dir() for entry in os.scandir(os.path.dirname(folder))}.items() >= {"os.py": False, "json": True}.items()
assert "decoder.py" in next(os.fwalk(folder))[2]

with raises(IsADirectoryError):
    open(folder)
with raises(NotADirectoryError):
    os.listdir(json.__file__)
with raises(FileNotFoundError):
    open(folder + "/absent.py")

shutil.copy2(json.__file__, "copied.py")
assert pathlib.Path("copied.py").read_bytes() == source
with zipfile.ZipFile("packed.zip", "w") as archive:
    archive.write(json.__file__, "packed.py")
    assert archive.read("packed.py") == source

if sys.implementation.name == "gorgon":
    for change in (lambda: open(json.__file__, "a"), lambda: os.remove(json.__file__), lambda: os.mkdir(folder + "/new")):
        try:
            change()
        except OSError as error:
            assert error.errno == errno.EROFS
        else:
            raise AssertionError("the library was changed")
