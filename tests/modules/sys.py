import io
import sys

from support import raises

assert sys.version_info[:2] == (3, 14) and sys.hexversion >> 16 == 0x30E and sys.version.startswith("3.14.")
print(sys.version_info, sys.float_info, sys.maxsize, sys.maxunicode, sys.byteorder, sys.hash_info[:5])
print(sys.flags)
assert {"sys", "builtins", "_thread"} <= set(sys.builtin_module_names)
assert {"os", "json", "sys"} <= sys.stdlib_module_names
assert sys.intern("".join(["a", " b"])) is sys.intern("".join(["a ", "b"]))


def caller():
    return sys._getframe(1).f_code.co_name, sys._getframemodulename()


assert caller() == ("<module>", "__main__")
with raises(ValueError, "call stack is not deep enough"):
    sys._getframe(100)

assert sys.exc_info() == (None, None, None)
try:
    raise KeyError(1)
except KeyError as error:
    assert sys.exc_info() == (KeyError, error, error.__traceback__) and sys.exception() is error

with raises(SystemExit) as caught:
    sys.exit((1, 2))
assert caught.exception.code == (1, 2)

with raises(ValueError, "recursion limit must be greater or equal than 1"):
    sys.setrecursionlimit(0)
sys.setrecursionlimit(2000)
assert sys.getrecursionlimit() == 2000

sys.displayhook(None)
sys.displayhook("shown")
assert _ == "shown"

sys.stderr = io.StringIO()
sys.excepthook(ValueError, ValueError("reported"), None)
assert sys.stderr.getvalue() == "ValueError: reported\n"
sys.stderr = sys.__stderr__


class Sized:
    def __sizeof__(self):
        return 1000


assert sys.getsizeof(Sized()) >= 1000 and sys.getsizeof([0] * 1000) > sys.getsizeof([])

events = []
sys.addaudithook(lambda event, args: event.startswith("test.") and events.append((event, args)))
sys.audit("test.event", 1, 2)
assert events == [("test.event", (1, 2))]

sys.stdout, console = io.TextIOWrapper(io.BytesIO(), "latin-1"), sys.stdout
sys.displayhook("\xe9\u20ac")
sys.stdout, shown = console, sys.stdout.detach().getvalue()
assert shown == b"'\xe9\\u20ac'\n"
