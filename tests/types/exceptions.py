"""The built-in exceptions: their text, their attributes and their pickles."""

import errno
import pickle
import weakref

from support import raises

for error in (
    ValueError(),
    ValueError("a"),
    ValueError("a", 2),
    KeyError(""),
    StopIteration(1, 2),
    SystemExit(1, 2),
    OSError("plain"),
    OSError(errno.ENOENT, "gone", "a.txt"),
    OSError(errno.EEXIST, "there", "a", None, "b"),
    BlockingIOError(errno.EAGAIN, "later", 7),
    ImportError("no", name="m", path="m.py"),
    AttributeError("no", name="x", obj=pickle),
    SyntaxError("bad", ("dir/f.py", 3, 4, "text")),
    UnicodeEncodeError("ascii", "a\u20ac", 1, 2, "why"),
    UnicodeDecodeError("utf-8", bytearray(b"ab"), 0, 2, "why"),
    UnicodeTranslateError("\xe9", 0, 1, "why"),
    ExceptionGroup("two", [ValueError(1), TypeError(2)]),
):
    error.add_note("noted")
    clone = pickle.loads(pickle.dumps(error))
    assert (type(clone), str(clone), clone.__notes__) == (type(error), str(error), ["noted"])
    fields = "errno filename filename2 characters_written value code name path lineno start end".split()
    print(repr(error), error, {name: getattr(clone, name) for name in fields if hasattr(clone, name)})

with raises(TypeError, "ValueError() takes no keyword arguments"):
    ValueError(x=1)
with raises(TypeError, "exception cause must be None or derive from BaseException"):
    ValueError().__cause__ = 1


class Both(ValueError, OSError): ...


class OwnInit(OSError):
    def __init__(self, path):
        super().__init__(errno.EIO, "failed", path)


assert Both(2, "x").errno == 2 and str(OwnInit("p")) == "[Errno 5] failed: 'p'"

group = ExceptionGroup("outer", [ValueError(1), ExceptionGroup("inner", [TypeError(2), ValueError(3)])])
print(group.split(TypeError), group.subgroup(lambda e: e.args == (3,)))
assert weakref.ref(group)() is group
assert group.subgroup(Exception) is group and group.subgroup(OSError) is None
assert type(BaseExceptionGroup("", [ValueError()])) is ExceptionGroup
with raises(TypeError, "Cannot nest BaseExceptions in an ExceptionGroup"):
    ExceptionGroup("", [SystemExit()])

try:
    try:
        raise group
    except* TypeError:
        raise
    except* ValueError:
        raise KeyError("new") from None
except ExceptionGroup as escaped:
    print(repr(escaped))

with raises(TypeError):
    SyntaxError("message", 5)
