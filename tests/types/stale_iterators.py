# gorgon only
"""A reverse iterator does not go on in the table that replaces its own. CPython reads out of bounds here."""

shrunk = dict.fromkeys(range(50))
for number in range(1, 50):
    del shrunk[number]
stale = reversed(shrunk)
shrunk.clear()
shrunk["new"] = 1
assert list(stale) == []
