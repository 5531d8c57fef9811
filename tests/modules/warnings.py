import warnings

from support import raises


def emitted(action, emit):
    with warnings.catch_warnings(record=True) as log:
        warnings.simplefilter(action)
        emit()
    return [(str(w.message), w.category.__name__, w.lineno) for w in log]


def repeat():
    for text in "aab":
        warnings.warn(text)
    warnings.warn("a")


def blame_caller():
    warnings.warn("old", DeprecationWarning, stacklevel=2)


for action in "always", "default", "module", "ignore":
    print(action, emitted(action, repeat))
print(emitted("always", lambda: blame_caller()))
print(emitted("always", lambda: warnings.warn(FutureWarning("instance"))))
print(emitted("always", lambda: warnings.warn_explicit("placed", RuntimeWarning, "file.py", 7)))
with raises(UserWarning, "a"):
    emitted("error", repeat)
with raises(TypeError, "category must be a Warning subclass, not 'type'"):
    warnings.warn("text", int)
