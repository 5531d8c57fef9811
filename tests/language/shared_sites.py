"""Sites that see many classes, and calls whose arguments need placing."""
import abc

from support import raises


def make_all(classes, *args):
    return [cls(*args) for cls in classes]


def make_each(classes):
    return [cls() for cls in classes for _ in range(40)]


class Blank:
    pass


class Started:
    def __init__(self, size=3, *, unit="m"):
        self.size, self.unit = size, unit


class Renewed:
    def __new__(cls):
        return super().__new__(cls)


class Table(dict):
    pass


class Row(list):
    def __init__(self):
        super().__init__("ab")


class Failure(Exception):
    pass


class Outline(abc.ABC):
    @abc.abstractmethod
    def draw(self): ...


classes = [Blank, Started, Renewed, Table, Row, Failure]
for _ in range(30):
    assert [type(made) for made in make_each(classes)[::40]] == classes
assert make_all([Table, dict], [(1, 2)]) == [{1: 2}] * 2
with raises(TypeError, "Blank() takes no arguments"):
    [cls(1) for cls in [Started] * 300 + [Table(a=1).get, Blank]]
with raises(TypeError, "Can't instantiate abstract class Outline without an implementation for abstract method 'draw'"):
    make_each([*classes, Outline])
Blank.__init__ = Table.__init__ = lambda self: setattr(self, "late", True)
Started.__new__ = lambda cls: "other"
made = make_each(classes)[::40]
assert made[0].late and made[3].late and made[1] == "other"


def place(a, b=2, /, c=3, *, d=4, e):
    return a, b, c, d, e


for turn in range(3000):
    assert place(1, e=5) == (1, 2, 3, 4, 5) and place(1, 0, e=turn, c=7, d=8) == (1, 0, 7, 8, turn)
for call in (
    lambda: place(1), lambda: place(e=1), lambda: place(1, b=2, e=1), lambda: place(1, 2, 3, c=3, e=1),
    lambda: place(1, 2, 3, 4, e=1), lambda: place(1, e=1, f=2),
):
    try:
        call()
    except TypeError as error:
        print(error)
place.__defaults__, place.__kwdefaults__ = (6, 7, 8, 9), {"d": 0, "e": 1}
assert place() == (7, 8, 9, 0, 1)


class Base:
    name = len

    @classmethod
    def owner(cls):
        return cls

    @staticmethod
    def alone(x):
        return x

    def plain(self):
        return self


class Derived(Base):
    @classmethod
    def from_class(cls):
        return super().owner(), super().alone(1), super().plain(2), super().name("abc")

    def from_instance(self):
        return super().owner(), super().alone(1), super().plain(), super().name("abc")


class Further(Derived):
    pass


further = Further()
for _ in range(1500):
    assert Further.from_class() == (Further, 1, 2, 3) and further.from_instance() == (Further, 1, further, 3)

for items in [1, 2], (1, 2, 3, 4), "abc":
    first, *middle, last = items
    assert [first, *middle, last] == list(items) and type(middle) is list
with raises(ValueError, "not enough values to unpack (expected at least 2, got 1)"):
    first, *middle, last = [1]
assert sum(ord(c) for c in "aé€😀" * 2000) == 2000 * (97 + 233 + 8364 + 128512)
with raises(TypeError, "ord() expected a character, but string of length 2 found"):
    [ord(c) for c in [*"aé" * 3000, "éé"]]
assert ["é-" * (n % 30 - 2) for n in range(3000)][-30:] == ["".join(["é-"] * (n - 2)) for n in range(30)]


def records(headings, rows):
    return [dict(zip(names, row)) for names in headings for row in rows]


names = ["a", "b", "c"]
rows = [[1, 2, 3], (4, 5, 6, 7), [8], []] * 600
for headings in [names], [names, ("a", "x", "c"), ["a", "a", "c"], [1, (2,), "c"]], [["a", Started(), "c"], "abc"]:
    made = records(headings, rows)
    assert made == [{keys[i]: row[i] for i in range(min(3, len(row)))} for keys in headings for row in rows]
    made[2000]["new"] = made[2004].pop("a")
    assert "new" not in made[2008] and "a" in made[2008]
names[1] = "changed"
assert records([names], [[1, 2, 3]] * 50)[-1] == {"a": 1, "changed": 2, "c": 3}
with raises(TypeError, "cannot use 'list' as a dict key (unhashable type: 'list')"):
    records([names, [[]]], rows)


class Counted:
    made = 0


class Kind(Counted):
    pass


class Adopting(type):
    def mro(cls):
        return [cls, Counted, object]


class Adopted(metaclass=Adopting):
    pass


for seen_by in Kind, Adopted, Kind(), type("Late", (Kind,), {}):
    for _ in range(300):
        Counted.made += 1
    for _ in range(300):
        Counted.made += 1
        assert seen_by.made == Counted.made
