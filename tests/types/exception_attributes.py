"""An exception's arguments, attributes and traceback behave alike however they are stored."""

import copy
import pickle
import sys


class Refusal(OSError):
    def __init__(self, code, *details):
        super().__init__(code, "refused")
        self.code = code
        for number, detail in enumerate(details):
            setattr(self, f"detail{number}", detail)


class Slotted(ValueError):
    __slots__ = ("slot",)


class Other(OSError):
    pass


for count in [0, 0, 1, 3, 3, 50, 2] * 300:
    error = Refusal(2, *range(count))
    error.add_note("noted")
    assert (error.errno, error.strerror, error.code, error.__notes__) == (2, "refused", 2, ["noted"])
    assert [getattr(error, f"detail{number}") for number in range(count)] == list(range(count))
    assert vars(copy.copy(error))["code"] == pickle.loads(pickle.dumps(error)).code == 2
    error = Refusal(3)
    error.__class__ = Other
    assert error.__dict__ == {"code": 3}
    error = Slotted(count)
    error.slot, error.extra = 1, 2
    assert (error.slot, error.extra, vars(error)) == (1, 2, {"extra": 2})

for args in (), (1,), ((),), ((1, 2),), ((1,),), (None,), (1, 2):
    error = ValueError(*args)
    print(repr(str(error)), repr(error), error.args, error.args is error.args)


def fail(depth):
    try:
        if depth:
            fail(depth - 1)
        raise KeyError(depth)
    finally:
        depth += 10


for _ in range(2000):
    try:
        fail(2)
    except KeyError:
        entry, seen = sys.exception().__traceback__.tb_next, []
        while entry:
            seen.append((entry.tb_lineno, entry.tb_frame.f_lineno, entry.tb_frame.f_locals["depth"]))
            entry = entry.tb_next
print(seen)
