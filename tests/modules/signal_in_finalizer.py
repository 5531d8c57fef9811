# gorgon only: CPython runs a finalizer where the object is dropped, and loses what a handler raises there.
"""A signal that arrives during a finalizer is raised in the code that the finalizer interrupted."""
import signal
import threading

from support import raises

finished = []


class Interrupting:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
        finished.append(True)


signal.signal(signal.SIGINT, signal.default_int_handler)
objects = [Interrupting()]
with raises(KeyboardInterrupt):
    objects.clear()
    threading.Event().wait()
assert finished
