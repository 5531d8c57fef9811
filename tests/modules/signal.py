import os
import signal
import time

from support import in_parallel, raises

caught = []
assert signal.signal(signal.SIGUSR1, lambda number, frame: caught.append(number)) == signal.SIG_DFL
signal.raise_signal(signal.SIGUSR1)
assert caught == [signal.SIGUSR1]

reader, writer = os.pipe()
os.set_blocking(writer, False)
assert signal.set_wakeup_fd(writer) == -1
os.kill(os.getpid(), signal.SIGUSR1)
assert os.read(reader, 10) == bytes([signal.SIGUSR1])
assert signal.set_wakeup_fd(-1) == writer

signal.signal(signal.SIGUSR1, signal.SIG_IGN)
signal.raise_signal(signal.SIGUSR1)
assert signal.getsignal(signal.SIGUSR1) == signal.SIG_IGN


def expire(number, frame):
    raise TimeoutError


signal.signal(signal.SIGALRM, expire)
for wait in lambda: time.sleep(1000), lambda: os.read(reader, 1):
    with raises(TimeoutError):
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        wait()
assert signal.alarm(100) == 0 and signal.alarm(0) == 100

with raises(ValueError, "signal only works in main thread of the main interpreter"):
    in_parallel(lambda: signal.signal(signal.SIGUSR1, signal.SIG_DFL))
with raises(ValueError, "signal number out of range"):
    signal.signal(4242, signal.SIG_DFL)
with raises(OSError, "[Errno 22] Invalid argument"):
    signal.signal(signal.SIGKILL, expire)
assert signal.strsignal(signal.SIGINT).startswith("Interrupt") and signal.SIGINT in signal.valid_signals()

# A blocked signal waits, whatever its disposition, and new threads inherit the mask.
assert signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR2, signal.SIGALRM]) == set()
assert in_parallel(lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [])) == [{signal.SIGUSR2, signal.SIGALRM}]
os.kill(os.getpid(), signal.SIGUSR2)
assert signal.sigpending() == {signal.SIGUSR2} and signal.sigwait([signal.SIGUSR2]) == signal.SIGUSR2
assert signal.sigtimedwait([signal.SIGUSR2], 0) is None
signal.setitimer(signal.ITIMER_REAL, 0.001)
assert signal.sigwaitinfo([signal.SIGALRM]).si_signo == signal.SIGALRM
signal.raise_signal(signal.SIGALRM)
with raises(TimeoutError):
    signal.pthread_sigmask(signal.SIG_SETMASK, [])

# The timers that count CPU time interrupt loops, in Python and in built-ins.
for number, timer in (signal.SIGPROF, signal.ITIMER_PROF), (signal.SIGVTALRM, signal.ITIMER_VIRTUAL):
    signal.signal(number, expire)
    with raises(TimeoutError):
        signal.setitimer(timer, 0.005)
        while True:
            pass
    assert signal.getitimer(timer) == (0, 0)
