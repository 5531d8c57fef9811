"""Abstract base classes."""

import abc
import collections.abc

from support import raises


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...

    @property
    @abc.abstractmethod
    def name(self): ...


class Half(Shape):
    name = "half"


with raises(TypeError, "Can't instantiate abstract class Shape without an implementation for abstract methods 'area', 'name'"):
    Shape()
assert Half.__abstractmethods__ == {"area"}


class Outsider:
    def __len__(self):
        return 1

    def __getitem__(self, index):
        return [7][index]


# A cached refusal ends with the next registration.
token = abc.get_cache_token()
assert not isinstance(Outsider(), Shape)
Half.register(Outsider)
assert isinstance(Outsider(), Shape) and abc.get_cache_token() != token
assert issubclass(Outsider, collections.abc.Sized)
with raises(RuntimeError, "Refusing to create an inheritance cycle"):
    Half.register(Shape)

collections.abc.Sequence.register(Outsider)
match Outsider():
    case [only]:
        print(only)
