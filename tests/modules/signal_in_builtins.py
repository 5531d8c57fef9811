# gorgon only: CPython finishes most of these before it runs a handler.
import collections
import itertools
import re
import signal

from support import raises


def expire(number, frame):
    raise TimeoutError


HUGE = 10**12
signal.signal(signal.SIGALRM, expire)
for endless in (
    lambda: -1 in iter(range(HUGE)),
    lambda: sum(range(HUGE)),
    lambda: max(range(HUGE)),
    lambda: all(itertools.repeat(True)),
    lambda: any(itertools.repeat(False)),
    lambda: set(itertools.repeat(0)),
    lambda: dict(itertools.repeat((0, 0))),
    lambda: 0.5 in range(HUGE),
    lambda: next(filter(None, itertools.repeat(0))),
    lambda: next(itertools.islice(itertools.count(), HUGE, None)),
    lambda: next(itertools.chain.from_iterable(itertools.repeat(()))),
    lambda: next(itertools.dropwhile(bool, itertools.repeat(1))),
    lambda: collections.deque(itertools.count(), maxlen=0),
    lambda: collections.Counter(itertools.repeat(0)),
    lambda: re.match(r"(a+)+\1b$", "a" * 200),
):
    with raises(TimeoutError):
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        endless()
