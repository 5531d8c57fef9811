# gorgon only
"""Changing classes under running code gives old or new values, or an exception."""

from support import in_parallel


class Left:
    def side(self):
        return "left"


class Right:
    def side(self):
        return "right"


class A(Left): ...
class B(Left): ...


shared = A()
ROUNDS = 3000


def rebase(cls, other):
    def job():
        for step in range(ROUNDS):
            try:
                cls.__bases__ = [(other,), (Left,), (Right,)][step % 3]
            except TypeError:
                pass  # the other class derives from this one just now

    return job


def reclass():
    for step in range(ROUNDS):
        shared.__class__ = (A, B)[step % 2]
        shared.__dict__ = {"n": step}
        Left.__len__ = lambda self: 1
        del Left.__len__


def use():
    for step in range(ROUNDS):
        shared.m = step
        assert shared.side() in ("left", "right")
        try:
            assert len(shared) == 1
        except (TypeError, AttributeError):
            pass


in_parallel(rebase(A, B), rebase(B, A), reclass, use, use)
for cls in A, B:
    cls.__bases__ = (Right,)
assert shared.side() == "right" and A.__mro__ == (A, Right, object) and Left.__subclasses__() == []


# A descriptor that one thread has found still applies when another changes the object's class.
class Up:
    __slots__ = ("x",)


class Down:
    __slots__ = ("x",)


class Odd: ...
class Even: ...
class Failure(Exception): ...
class Missing(Failure, KeyError): ...
class Wrong(Failure, ValueError): ...


slotted, plain, failure = Up(), Odd(), Missing()
slotted.x = 0


def flip():
    for step in range(10 * ROUNDS):
        slotted.__class__ = (Up, Down)[step % 2]
        plain.__class__ = (Odd, Even)[step % 2]
        failure.__class__ = (Missing, Wrong)[step % 2]


def use_descriptors():
    for step in range(10 * ROUNDS):
        slotted.x = step
        plain.__dict__ = {"n": step}
        assert slotted.x == plain.__dict__["n"] == step
        assert plain.__weakref__ is None and callable(failure.__init__)


in_parallel(flip, use_descriptors)
