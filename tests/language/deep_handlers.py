"""The exception being handled is found at any depth, however often the stack grows and shrinks."""

import sys


def context():
    try:
        raise KeyError
    except KeyError as error:
        return error.__context__ and error.__context__.args[0]


def descend(depth, handling_at, expected):
    assert context() == expected, (depth, expected)
    if depth in handling_at:
        try:
            raise ValueError(depth)
        except ValueError:
            descend(depth - 1, handling_at, depth)
    if depth:
        descend(depth - 1, () if depth in handling_at else handling_at, expected)
    assert context() == expected == (sys.exception() and sys.exception().args[0])


def handling():
    try:
        raise ValueError("generator")
    except ValueError:
        while True:
            yield descend(200, (), "generator")


generator = handling()
for handling_at in ((), (400,), (), (390, 250, 130, 10), (336, 335, 272), ()):
    descend(400, handling_at, None)
    next(generator)
