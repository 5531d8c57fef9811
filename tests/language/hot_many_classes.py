"""An instruction that has seen very many shapes still follows each change to a class or an instance."""

import copy

from support import raises

ROUNDS = 1500


class Base:
    weight = 1
    __match_args__ = ("left", "right")


def define(n):
    class Node(Base):
        def __init__(self):
            for i in range(n % 4):
                setattr(self, f"padding_{i}", i)
            self.left, self.right = n, -n

        def size(self):
            return n

        @property
        def depth(self):
            return self.left + 1

    return Node


classes = [define(n) for n in range(14)]
nodes = [cls() for cls in classes]
First, Second, Third = classes[:3]


def hot(function, subjects=nodes):
    for _ in range(ROUNDS):
        results = [function(subject) for subject in subjects]
    return results


def read(node):
    return node.left, node.weight, node.size(), node.depth


def write(node):
    node.left += 1
    node.visited = True


def classify(value):
    return isinstance(value, First) + 2 * isinstance(value, (Second, int))


def take_apart(value):
    match value:
        case First(left, right):
            return left, right
        case Base(3, right=right):
            return right
        case Base(extra=extra):
            return extra
        case int(n):
            return n


def survey():
    mixed = [*nodes, 7, 1.5, "text", None, True]
    print(hot(read), hot(classify, mixed), hot(take_apart, mixed), sep="\n")


survey()
Base.weight, Second.weight, nodes[2].weight, nodes[5].extra = 2, 3, 4, "extra"
Second.size, nodes[3].size = lambda self: "class's", lambda: "own"
Third.depth = "no longer a property"
classes[4].depth.__init__(lambda self: "another getter")
classes[6].__bases__ = (Second,)
classes[7].left = property(lambda self: 70, lambda self, value: None)
nodes[8].__class__ = First
nodes[9] = copy.deepcopy(nodes[9])
survey()
hot(write)
classes[10].__setattr__ = lambda self, name, value: None
hot(write)
survey()


class Impostor:
    __class__ = First
    left = right = "impostor"


assert hot(classify, [*nodes, Impostor()])[-1] == 1
assert hot(take_apart, [*nodes, Impostor()])[-1] == ("impostor", "impostor")
del nodes[11].left
with raises(AttributeError, "'Node' object has no attribute 'left'"):
    hot(read)


# Instances whose attributes lie in a dict, at one place or at several.
class Record:
    limit = 9

    def bump(self):
        self.count += 1
        return self.count + self.limit


records = [Record() for _ in range(4)]
for record in records:
    vars(record).update(count=0, other=0)
print(hot(Record.bump, records))
records[0].limit, Record.limit = 100, 10
vars(records[1])["count"] = vars(records[1]).pop("count")
print(hot(Record.bump, records), [vars(record) for record in records])
del records[2].count
with raises(AttributeError, "'Record' object has no attribute 'count'"):
    hot(Record.bump, records)
