"""property, classmethod, staticmethod, super and the descriptors of built-in types."""

import pickle
import types

from support import raises


class Base:
    @property
    def size(self):
        "How large it is."
        return self._size

    @size.setter
    def size(self, value):
        self._size = value

    @classmethod
    def make(cls):
        return cls.__name__

    @staticmethod
    def plain(x: int):
        return x


class Derived(Base):
    @property
    def size(self):
        return super().size * 2

    @classmethod
    def make(cls):
        return "sub " + super().make()


base, derived = Base(), Derived()
base.size = derived._size = 3
assert (base.size, derived.size, derived.make(), Derived.plain(4)) == (3, 6, "sub Derived", 4)
assert Base.size.__doc__ == "How large it is." and Base.size.__name__ == "size"
with raises(AttributeError, "property 'size' of 'Derived' object has no setter"):
    derived.size = 1
with raises(AttributeError, "property 'size' of 'Base' object has no deleter"):
    del base.size

wrapper = vars(Base)["plain"]
assert wrapper(5) == 5 and wrapper.__qualname__ == "Base.plain" and wrapper.__annotations__ == {"x": int}

assert repr(super(Derived, derived)) == "<super: <class 'Derived'>, <Derived object>>"
assert super(Derived).__get__(derived).size == 3
with raises(TypeError, "super(type, obj): obj (instance of Base) is not an instance or subtype of type (Derived)."):
    super(Derived, base)

assert repr(list.append) == "<method 'append' of 'list' objects>"
assert repr(int.__add__) == "<slot wrapper '__add__' of 'int' objects>"
assert repr(len) == "<built-in function len>" and len.__module__ == "builtins"
assert [].append.__qualname__ == "list.append" and int.__new__.__self__ is int
items = []
assert items.append == items.append != [].append and hash(items.append) == hash(items.append)
for function in len, list.append, int.__add__, dict.fromkeys:
    assert pickle.loads(pickle.dumps(function)) == function
with raises(TypeError, "descriptor 'append' for 'list' objects doesn't apply to a 'tuple' object"):
    list.append((), 1)

module = types.ModuleType("demo", "About it.")
assert repr(module) == "<module 'demo'>" and module.__doc__ == "About it."
with raises(AttributeError, "module 'demo' has no attribute 'x'"):
    module.x
module.__getattr__ = str.upper
assert module.x == "X"

space = types.SimpleNamespace({"a": 1}, b=2)
space.me = space
assert repr(space) == "namespace(a=1, b=2, me=namespace(...))"
assert space.__replace__(b=3, me=None) == types.SimpleNamespace(a=1, b=3, me=None)


# A class's own descriptors refuse an unrelated object, even one with the same layout.
class Slotted:
    __slots__ = ("x", "__dict__", "__weakref__")


class Heir(Slotted):
    __slots__ = ()


class Twin:
    __slots__ = ("x", "__dict__", "__weakref__")


class Impostor(Twin):
    __slots__ = ()
    __class__ = Heir


former = Slotted()
former.__class__ = Twin
for name in "x", "__dict__", "__weakref__":
    descriptor = vars(Slotted)[name]
    borrower = type("Borrower", (Twin,), {"__slots__": (), "loan": descriptor})()
    for misuse in (
        lambda: descriptor.__get__(Twin()),
        lambda: descriptor.__get__(former),
        lambda: descriptor.__set__(former, {}),
        lambda: descriptor.__delete__(former),
        lambda: borrower.loan,
        lambda: setattr(borrower, "loan", {}),
        lambda: getattr(super(Heir, Impostor()), name),
    ):
        with raises(TypeError):
            misuse()
with raises(TypeError):
    KeyError.__str__.__get__(ValueError())
