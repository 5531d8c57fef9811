"""Making classes: metaclasses, the MRO, __slots__, and changing a class afterwards."""

import collections
import copy
import functools
import threading
import types
import weakref

from support import raises


def names(classes):
    return "".join(c.__name__[0] for c in classes)


class A: ...
class B(A): ...
class C(A): ...
class D(B, C): ...


assert names(D.__mro__) == "DBCAo"
assert D.__base__ is B and D.__bases__ == (B, C) and A.__subclasses__() == [B, C]
assert repr(D) == "<class '__main__.D'>" and repr(int) == "<class 'int'>"
assert type("X", (), {"__doc__": "X(a, b=1)\n--\n\nText."}).__text_signature__ == "(a, b=1)"
with raises(TypeError, "Cannot create a consistent method resolution order (MRO) for bases A, B"):
    type("X", (A, B), {})
with raises(TypeError, "duplicate base class A"):
    type("X", (A, A), {})
with raises(TypeError, "multiple bases have instance lay-out conflict"):
    type("X", (list, dict), {})
with raises(TypeError, "type 'bool' is not an acceptable base type"):
    type("X", (bool,), {})
with raises(TypeError, "type() takes 1 or 3 arguments"):
    type("X", ())
with raises(TypeError, "cannot set 'x' attribute of immutable type 'int'"):
    int.x = 1
with raises(TypeError, "A() takes no arguments"):
    A(1)
with raises(TypeError, "object.__new__(dict) is not safe, use dict.__new__()"):
    object.__new__(dict)

# The hooks of a class statement run in this order.
events = []


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **keywords):
        events.append(("prepare", name, keywords))
        return {}

    def __init__(cls, name, bases, namespace, **keywords):
        events.append(("init", name))


class Named:
    def __set_name__(self, owner, name):
        events.append(("set_name", owner.__name__, name))


class Parent(metaclass=Meta):
    def __init_subclass__(cls, colour):
        events.append(("init_subclass", colour))


events.clear()


class Child(Parent, colour="red"):
    field = Named()


assert events == [
    ("prepare", "Child", {"colour": "red"}),
    ("set_name", "Child", "field"),
    ("init_subclass", "red"),
    ("init", "Child"),
]
assert type(type("X", (Named,), {})) is type and type(types.new_class("X", (Parent,), {"colour": 1})) is Meta


class Slotted:
    __slots__ = ("__hidden", "x")


s = Slotted()
s.x = s._Slotted__hidden = 1
assert s.__getstate__() == (None, {"_Slotted__hidden": 1, "x": 1}) and copy.copy(s).x == 1
del s.x
with raises(AttributeError, "'Slotted' object has no attribute 'x'"):
    s.x
with raises(AttributeError, "'Slotted' object has no attribute 'y' and no __dict__ for setting new attributes"):
    s.y = 1
with raises(TypeError, "cannot create weak reference to 'Slotted' object"):
    weakref.ref(s)
with raises(ValueError, "'x' in __slots__ conflicts with class variable"):
    type("X", (), {"__slots__": "x", "x": 1})
with raises(TypeError, "__class__ assignment: 'A' object layout differs from 'Slotted'"):
    s.__class__ = A


# Code that has already run sees every later change to a class.
def probe(obj):
    return [(obj.kind(), len(obj)) for _ in range(200)][-1]


A.kind, A.__len__ = lambda self: "a", lambda self: 1
d = D()
d.kept = True
assert probe(d) == ("a", 1)
C.kind, C.__len__ = lambda self: "c", lambda self: 2
assert probe(d) == ("c", 2)
D.__bases__ = (B,)
assert probe(d) == ("a", 1) and C.__subclasses__() == []
d.__class__ = C
assert probe(d) == ("c", 2) and d.kept
with raises(TypeError, "a __bases__ item causes an inheritance cycle"):
    B.__bases__ = (D,)

# A failed assignment to __bases__ is undone in every subclass.
class E(D, C): ...


with raises(TypeError):
    D.__bases__ = (C, B, A, C)
with raises(TypeError):
    C.__bases__ = (D,)
assert names(E.__mro__) == "EDBCAo" and C.__bases__ == (A,)


class Lying(type):
    def mro(cls):
        return [cls, list, object]


with raises(TypeError, "mro() returned base with unsuitable layout ('list')"):
    Lying("X", (), {})

# The instances of most modules' types have their class's __module__.
assert [value.__module__ for value in (functools.partial(len), collections.deque(), threading.Lock())] == ["functools", "collections", "_thread"]
assert not any(hasattr(value, "__module__") for value in (1, collections.OrderedDict(), types.SimpleNamespace()))
