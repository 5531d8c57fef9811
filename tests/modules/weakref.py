"""Weak references, finalizers and gc.collect."""

import gc
import weakref

from support import raises

events = []


class Node:
    def __init__(self, link=None):
        self.link = link

    def __len__(self):
        return 3


class Mortal(Node):
    def __del__(self):
        events.append("del")


node = Node()
plain, proxy = weakref.ref(node), weakref.proxy(node)
watched = [weakref.ref(node, lambda _, n=n: events.append(n)) for n in range(2)]
assert plain is weakref.ref(node) is node.__weakref__ and weakref.getweakrefcount(node) == 4
assert plain() is node and plain == watched[0] and hash(plain) == hash(node)
proxy.link = node
assert len(proxy) == 3 and node.link is node and isinstance(proxy, Node)
del node
gc.collect()
assert plain() is None and plain != watched[0] and events == [1, 0]
with raises(ReferenceError, "weakly-referenced object no longer exists"):
    proxy.link

# One collection finalizes a whole chain.
events.clear()
chain = Mortal(Mortal(Mortal()))
del chain
gc.collect()
assert events == ["del"] * 3

# The callback of a reference that dies with its referent is not called.
events.clear()
node = Node()
node.link = node, weakref.ref(node, events.append)
del node
gc.collect()
assert events == []

kept = Node()
values = weakref.WeakValueDictionary(kept=kept, lost=Node())
gc.collect()
assert list(values) == ["kept"]


def short_lived_class():
    class Temporary(Node): ...

    return weakref.ref(Temporary)


gone = short_lived_class()
gc.collect()
assert gone() is None and Node.__subclasses__() == [Mortal]

holder = [kept, "text"]
assert {id(x) for x in gc.get_referents(holder)} == {id(x) for x in holder}
assert any(x is holder for x in gc.get_referrers(kept))


class Unequal:
    __hash__ = object.__hash__

    def __eq__(self, other):
        return False


unequal = Unequal()
one, another = weakref.ref(unequal, id), weakref.ref(unequal, id)
for _ in range(3):
    assert another not in {one} and another not in {one: 1} and (one,) != (another,) and another not in [one]
