"""concurrent.interpreters, and the pool on top of it."""

import sys
from concurrent import interpreters
from concurrent.futures import InterpreterPoolExecutor

from support import raises

FACTOR = 3


class Point:
    def __init__(self, x):
        self.x = x


def scaled(point):
    return point.x * FACTOR


def fail():
    raise KeyError("lost")


def echo(questions, answers):
    while (item := questions.get()) is not None:
        answers.put(item * 2)


def main():
    other = interpreters.create()
    assert interpreters.get_current() is interpreters.get_main() is not other
    assert other in interpreters.list_all() and not other.is_running()

    answers = interpreters.create_queue(1)
    other.prepare_main(answers=answers, word="apart")
    other.exec("import sys; sys.marked = word; answers.put((sys.marked, [1]))")
    assert answers.full() and not hasattr(sys, "marked")
    with raises(interpreters.QueueFull):
        answers.put_nowait(0)
    assert answers.get() == ("apart", [1])
    with raises(interpreters.QueueEmpty):
        answers.get_nowait()

    assert other.call(lambda a, b: max(a, b), 2, b=5) == 5
    assert other.call(divmod, 7, 2) == (3, 1)
    with raises(interpreters.NotShareableError):
        other.call(id, sys.stdout)
    try:
        other.exec("1 / 0")
    except interpreters.ExecutionFailed as error:
        print(error.excinfo.formatted, error.excinfo.type.__name__, error.excinfo.errdisplay.splitlines()[1])

    # The dict behind a built-in type's __dict__ is the one mutable thing that such a type shows.
    other.exec("import gc; gc.get_referents(range.__dict__)[0]['planted'] = 1")
    assert "planted" not in range.__dict__ and not hasattr(range, "planted")

    questions = interpreters.create_queue()
    thread = other.call_in_thread(echo, questions, answers)
    questions.put(21)
    assert answers.get() == 42 and other.is_running()
    with raises(interpreters.InterpreterError):
        other.close()
    questions.put(None)
    thread.join()
    other.close()
    with raises(interpreters.InterpreterNotFoundError):
        other.exec("pass")

    with InterpreterPoolExecutor(1) as pool:
        assert list(pool.map(scaled, map(Point, range(5)))) == [0, 3, 6, 9, 12]
        assert repr(pool.submit(fail).exception()) == "KeyError('lost')"


if __name__ == "__main__":
    main()
