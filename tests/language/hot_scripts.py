"""Hot functions follow their module's globals as those are added, removed and moved."""

from support import raises

HOT = 20_000


def measure(items):
    total = 0
    for _ in range(HOT):
        total += len(items) + abs(offset) + (lambda: 0)()
    return total // HOT


offset = -1
for i in range(80):
    globals()[f"result_{i}"] = measure("abc") if i % 8 == 0 else None
assert measure("abc") == 4

# A new global may hide a built-in, whether or not others came with it.
globals().update(other=1, len=lambda items: 10, another=2)
assert measure("abc") == 11
del globals()["len"]
assert measure("abc") == 4

# Names that come and go keep replacing the table.
seen = 0
for turn in range(3 * HOT):
    try:
        int("x")
    except ValueError as error:
        seen += len(error.args)
    if turn % 3000 == 0:
        assert measure("ab") == 3
assert seen == 3 * HOT and "error" not in globals()

globals()["abs"] = lambda n: 100
assert measure("ab") == 102
del globals()["abs"]
offset = -5
assert measure("ab") == 7
del offset
with raises(NameError, "name 'offset' is not defined"):
    measure("ab")

# A loop of the module itself sees a name go.
gone = 1
with raises(NameError, "name 'gone' is not defined"):
    for turn in range(2 * HOT):
        scratch = gone
        del scratch
        if turn == HOT:
            del globals()["gone"]
assert turn == HOT + 1
print(list(globals())[-3:])
