"""Instructions that see many classes, and code that runs again with new classes and globals."""
import threading
import zlib


class Base:
    def __init__(self, x):
        self.x = x
        self.count = 0

    def step(self, by):
        self.count += 1
        self.x += by
        self.last = self.x
        return self.x


def family(size):
    """Classes that keep the same attributes in different places."""
    members = []
    for i in range(size):
        extras = "; ".join(f"self.own{k} = {k}" for k in range(i % 5)) or "pass"
        space = {"Base": Base}
        exec(f"class Member{i}(Base):\n def __init__(self, x):\n  {extras}\n  super().__init__(x + {i})", space)
        members.append(space[f"Member{i}"])
    return members


members = family(14)
First, Last = members[0], members[-1]


def directly(x):
    a, b = First(x), Last(x)
    return a.step(1) + b.step(2), b.count


def report(label):
    seen = []
    for x in range(40):
        try:
            seen.append(directly(x))
            for member in members:
                one = member(x)
                seen.append((one.step(0.5), one.step(2**62), vars(one) if x % 8 == 0 else one.last))
        except AttributeError as error:
            seen.append(str(error))
    print(label, zlib.crc32(repr(seen).encode()), seen[-1])


def doubling(self, name, value):
    object.__setattr__(self, name, value * 2)


report("plain")
for member in members[3], Last:
    member.__setattr__ = doubling
    report("hooked")
    del member.__setattr__
    member.last = property(lambda self: self.kept, lambda self, value: setattr(self, "kept", -value))
    report("property")
    member.last = property(lambda self: 0)
    report("read-only")
    del member.last
report("plain again")

values = [member(0) for member in members] + [1, 2**70, 0.5, 1e300, None, True, "", First, len]
print([[type(value).__name__ for value in values] for _ in range(20)][-1])


def steps(objects):
    for _ in range(300):
        for one in objects:
            one.step(1)


shared = [member(0) for member in members]
steps(shared)
threads = [threading.Thread(target=steps, args=(shared,)) for _ in range(4)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print({one.count for one in shared})


def with_local_class(scale):
    class Point:
        def __init__(self, x):
            if scale % 3:
                self.pad = scale
            self.x = x

        def moved(self):
            return Point(self.x + scale)

    def walk(point):
        while True:
            yield (point := point.moved()).x

    walker = walk(Point(0))
    return walker, sum(next(walker) for _ in range(30))


# More often than a function may start afresh. The walkers are suspended in machine code that has been dropped.
walkers, sums = zip(*map(with_local_class, range(150)))
print(sum(sums), sum(next(walker) for walker in walkers))

code = compile("def scaled(x): return x * FACTOR\ntotal = sum(scaled(x) for x in range(30))", "again", "exec")
spaces = [{"FACTOR": factor} for factor in range(40)]
for space in spaces:
    exec(code, space)
print(sum(space["total"] + space["scaled"](3) for space in spaces))
