"""Makes the objects that threads share. Each maker returns a few that belong together."""

import array
import codecs
import collections
import contextvars
import csv
import decimal
import functools
import hashlib
import importlib
import io
import itertools
import queue
import random
import re
import sqlite3
import struct
import sys
import threading
import types
import weakref
import zlib

# The types of these modules act on files, sockets, processes, threads or the whole runtime, so
# they are never given random arguments. The safe ones among them have makers below.
OUTWARD_MODULES = set(
    """_asyncio _bundled_pip _ctypes _family _imp _io _library _locale _lsprof _multiprocessing _posixshmem
    _posixsubprocess _signal _socket _sqlite3 _ssl _sysconfig _thread _tracemalloc _warnings atexit errno
    faulthandler fcntl gc grp mmap posix pwd resource select sys termios time _zoneinfo""".split()
)
# The types of these are found, and made by trying arguments.
SELF_CONTAINED_MODULES = set(
    """_abc _ast _bisect _blake2 _codecs _collections _contextvars _csv _datetime _decimal _elementtree _functools
    _hashlib _heapq _hmac _json _md5 _opcode _operator _pickle _queue _random _sha1 _sha2 _sha3 _sre _stat
    _statistics _string _struct _suggestions _symtable _tokenize _types _typing _weakref array binascii builtins
    cmath itertools marshal math pyexpat unicodedata zlib
    _bz2 _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw _lzma _multibytecodec _zstd""".split()
)

# Run afresh for each round, so that its functions and classes can be spoilt.
PROGRAM = """
class Base:
    x = 0
    def method(self, *args): return self.x
class Other(Base):
    y = property(lambda self: 1.5)
    def method(self, *args): return super().method()
class Derived(Base):
    def __init__(self, *args): self.x, self.y = 1, "y"
class Slotted:
    __slots__ = "x", "y"
class AlsoSlotted:
    __slots__ = "x", "y"
def function(a=1, *, b=2): return a, b, x
def another(a=0, b=0, *rest): return [a for _ in range(3)]
def update(by=1, *rest):
    global x, y
    for _ in range(8):
        x += 1
        y = x if by else by
    if rest: del y
def closure(x=1): return lambda *args: x + 1
def generator(x=0):
    try:
        for y in range(40):
            x = yield x, y
        yield from generator()
    finally:
        x = None
class Pause:
    def __await__(self): yield from range(5)
async def coroutine():
    for x in range(9): await Pause()
async def async_generator():
    for x in range(9): yield await Pause()
x = 1
"""

FROM_PROGRAM = [
    "(o := Derived()), Derived, Other, vars(o)",
    "Derived(), Derived, Base, Other",
    "Slotted(), Slotted, AlsoSlotted",
    "function, another.__code__, function.__code__, function.__kwdefaults__",
    "function, globals()",
    "update, update, function, globals()",
    "(f := closure()), f.__closure__[0]",
    "generator(),",
    "(g := generator()), g.gi_frame, g.gi_frame.f_locals",
    "coroutine(),",
    "(g := async_generator()), g.asend(None)",
    "vars(Other)['y'], Other, Other()",
]


def from_program(expression):
    code = compile(PROGRAM + "shared = " + expression, "<specimen>", "exec")

    def make():
        namespace = {"__name__": "specimen"}
        exec(code, namespace)
        return namespace.pop("shared")

    return make


def database():
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.executescript("create table t(b); insert into t values (zeroblob(9)), (1), (2)")
    return db.execute("select * from t"), db.blobopen("t", "b", 1)  # not the connection, which can open files


def with_views(make, *views):
    """Returns a maker of an object and of other ways to reach it."""

    def make_all():
        owner = make()
        return owner, *(view(owner) for view in views)

    return make_all


def raised():
    try:
        raise OSError(2, "text")
    except OSError as error:
        return error


def file_of(kind):
    return with_views(lambda: kind(io.BytesIO(b"one\ntwo\n" * 4)))


def entries():
    return dict.fromkeys([1, 2, "x", "y", (1, 2)], 0)


MAKERS = {
    "list": with_views(lambda: [3, 1, 2] * 4, iter, reversed, list),
    "dict": with_views(entries, iter, dict.items, types.MappingProxyType, dict),
    "set": with_views(lambda: set(entries()), iter, set),
    "deque": with_views(lambda: collections.deque(range(9)), iter, lambda d: collections.deque(d, 5)),
    "OrderedDict": with_views(lambda: collections.OrderedDict(entries()), reversed, lambda d: d.keys()),
    "defaultdict": with_views(lambda: collections.defaultdict(int, entries()), collections.Counter),
    "bytearray": with_views(lambda: bytearray(b"a b,cd e"), iter, memoryview, bytearray),
    "array": with_views(lambda: array.array("i", range(8)), iter, memoryview),
    "unpacking": with_views(lambda: bytearray(16), struct.Struct("h").iter_unpack, re.compile(b"(.)").scanner),
    "BytesIO": with_views(lambda: io.BytesIO(b"one\ntwo\n"), io.BytesIO.getbuffer),
    "StringIO": with_views(lambda: io.StringIO("one\ntwo é\n"), csv.reader, csv.writer),
    **{kind.__name__: file_of(kind) for kind in (io.BufferedReader, io.BufferedWriter, io.BufferedRandom)},
    "TextIOWrapper": file_of(io.TextIOWrapper),
    "exception": with_views(raised, lambda error: ExceptionGroup("group", [error])),
    "module": with_views(lambda: types.ModuleType("module"), vars),
    "weak references": with_views(set, weakref.ref, weakref.proxy),
    "context": lambda: (contextvars.ContextVar("name"), contextvars.Context()),
    "callables": lambda: (functools.lru_cache(3)(repr), functools.partial(max, 1, key=repr)),
    "streams": lambda: (hashlib.sha256(), hashlib.shake_128(), zlib.compressobj(), zlib.decompressobj()),
    "multibyte": lambda: (codecs.getincrementalencoder("iso2022_jp_3")(), codecs.getincrementaldecoder("iso2022_jp_2")()),
    "signals": with_views(decimal.Context, lambda context: context.flags),
    "database": database,
    "random": lambda: (random.Random.__base__(1),),
    "thread tools": lambda: (threading.local(), queue.SimpleQueue()),
    "tee": lambda: itertools.tee(range(500), 2),
    **{expression: from_program(expression) for expression in FROM_PROGRAM},
}

ARGUMENT_LISTS = [
    lambda: (lambda *args: args[0] % 3, range(200)),
    lambda: (range(1, 9), 3),
    lambda: (range(200), range(200)),
    lambda: (range(200),),
    lambda: ("i",),
    lambda: (2000, 1, 1),
    lambda: (io.BytesIO(),),
    lambda: (),
]


def discovered_makers():
    """Yields a name and a maker for each type of a self-contained module that can be made."""
    unknown = set(sys.builtin_module_names) - OUTWARD_MODULES - SELF_CONTAINED_MODULES
    assert not unknown, f"{__file__} must list the built-in modules {unknown}"
    for module in sorted(SELF_CONTAINED_MODULES.intersection(sys.builtin_module_names)):
        for name, kind in sorted(vars(importlib.import_module(module)).items()):
            if isinstance(kind, type) and name != "__loader__" and is_worth_sharing(kind) and (make := maker_of(kind)):
                yield f"{module}.{name}", make


def is_worth_sharing(kind):
    """Leaves out numbers, classes, and the many types that add only a name to their base."""
    if issubclass(kind, (int, float, complex, type)) or kind.__flags__ & 1 << 9 and kind.__module__ == "ast":
        return False
    return any(not name.startswith("__") or name in ("__next__", "__call__") for name in vars(kind))


def maker_of(kind):
    for arguments in ARGUMENT_LISTS:
        try:
            kind(*arguments())
        except Exception:
            continue
        return lambda: (kind(*arguments()),)
    return None
