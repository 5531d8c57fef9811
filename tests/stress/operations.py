"""Random operations on any object. What an object can do is read from its type."""

import itertools

# These wait for another thread, act on a class that is not shared, or take no instance.
AVOIDED = {"__class__", "__del__", "__new__", "__init_subclass__", "__subclasshook__", "__subclasses__"}
AVOIDED_BY_TYPE = {"SimpleQueue": {"get"}}
ATTRIBUTES = ["x", "y", "method", "__class__", "__dict__", "__bases__", "__code__", "__defaults__", "__getattr__"]
LARGEST = 48


class Meddler:
    """Operates on the shared objects from inside the built-in that has called it."""

    def __init__(self, actor):
        self.actor = actor
        self.armed = True

    def meddle(self):
        if self.armed:
            self.armed = False
            self.actor.copy().act()

    def __hash__(self):
        self.meddle()
        return 1

    def __index__(self):
        self.meddle()
        return 1

    def __eq__(self, other):
        self.meddle()
        return self is other

    def __lt__(self, other):
        self.meddle()
        return False

    def __call__(self, *args):
        self.meddle()
        return 0

    def __iter__(self):
        yield 1
        self.meddle()
        yield 2


CONSTANTS = [0, 0, 1, 1, 2, 3, 7, -1, -2, 40, 2**70, 1.5, None, True, "x", "y", "é\n", "B", b"a", b"b,\n", (1, 2), ()]
CONSTANTS += [slice(None), slice(1, 3), slice(None, None, -2), ValueError]
FRESH = [lambda: [1, 2, 3], lambda: {"x": 1, 2: 3}, lambda: {1, 5, "x"}, lambda: bytearray(4), lambda: [(1, 2)]]


def use_in_bytecode(target, value, choice):
    """Takes the interpreter's specialized paths, which calling a method does not."""
    for _ in range(4):
        match choice:
            case 0:
                target.x += 1
            case 1:
                target.method(target.y)
            case 2:
                target.x = target.y = value
            case 3:
                target[0] += 1
            case 4:
                target[value] = target[-1]
            case 5:
                target(), target(value)
            case 6:
                for count, _ in enumerate(target):
                    if count > 8:
                        break
            case 7:
                _, _ = target
            case 8:
                f"{target[1:]} {len(target)}"


class Actor:
    """One thread's source of operations. Faults that it notices are added to a shared list."""

    def __init__(self, rng, shared, faults):
        self.rng, self.shared, self.faults = rng, shared, faults

    def copy(self):
        return Actor(type(self.rng)(0), self.shared, self.faults)

    def argument(self):
        roll = self.rng.random()
        if roll < 0.65:
            return self.rng.choice(CONSTANTS)
        if roll < 0.78:
            return self.rng.choice(FRESH)()
        if roll < 0.85:
            return Meddler(self)
        peer = self.rng.choice(self.shared)
        return itertools.islice(peer, 5) if hasattr(type(peer), "__next__") else peer

    def act(self):
        try:
            target = self.rng.choice(self.shared)
            self.limit_sizes()
            self.keep(self.operate(target))
        except SystemError as fault:
            self.faults.append(fault)
        except (Exception, GeneratorExit):
            pass

    def operate(self, target):
        rng, kind = self.rng, type(target)
        roll = rng.random()
        if roll < 0.15:
            return use_in_bytecode(target, self.argument(), rng.randrange(9))
        name = rng.choice(ATTRIBUTES if roll < 0.25 else names_of(kind))
        member = getattr(kind, name, None)
        if roll >= 0.25 and callable(member):
            return member(target, *[self.argument() for _ in range(rng.choice((0, 0, 1, 1, 1, 2, 2, 3)))])
        if rng.random() < 0.7:
            return setattr(target, name, (rng.choice(self.shared),) if name == "__bases__" else self.argument())
        return rng.choice((getattr, getattr, delattr))(target, name)

    def keep(self, result):
        """Shares a new iterator or view, in the last place."""
        if hasattr(type(result), "__next__") or type(result) is memoryview:
            self.shared[-1] = result

    def limit_sizes(self):
        """Keeps repeated doubling from using up memory."""
        for target in self.shared:
            if hasattr(type(target), "__imul__") and len(target) > LARGEST:
                target *= 0


NAMES = {}


def names_of(kind):
    names = NAMES.get(kind)
    if names is None:
        avoided = AVOIDED | AVOIDED_BY_TYPE.get(kind.__name__, set())
        own = [name for base in kind.__mro__[:-1] for name in list(vars(base)) if isinstance(name, str)]
        names = NAMES[kind] = sorted({*own, "__repr__", "__reduce_ex__"} - avoided)
    return names
