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
