"""What each thread has of its own: identity, locals, context and handled exception."""
import contextvars
import sys
import threading

from support import in_parallel, raises


class Counter(threading.local):
    def __init__(self, start):
        self.value = start


counter = Counter(10)
variable = contextvars.ContextVar("variable", default="unset")
variable.set("main")
together = threading.Barrier(4)


def work():
    assert variable.get() == "unset" and sys.exception() is None
    variable.set(threading.get_ident())
    for _ in range(1000):
        counter.value += 1
    together.wait()
    assert variable.get() == threading.get_ident() and threading.get_ident() in sys._current_frames()
    assert isinstance(sys._current_exceptions()[threading.main_thread().ident], ZeroDivisionError)
    return threading.get_ident(), vars(counter)


try:
    1 / 0
except ZeroDivisionError:
    idents, seen = zip(*in_parallel(*[work] * 4))
assert len(set(idents)) == 4 and seen == ({"value": 1010},) * 4
assert counter.value == 10 and variable.get() == "main"

with raises(TypeError, "Initialization arguments are not supported"):
    threading.local(1)
with raises(AttributeError, "'Counter' object attribute '__dict__' is read-only"):
    counter.__dict__ = {}

# One context cannot be current in two threads.
context = contextvars.copy_context()
with raises(RuntimeError):
    context.run(in_parallel, lambda: context.run(print))
