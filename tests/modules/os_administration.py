"""The calls that daemons and supervisors make, on this process's own files and children."""

import errno
import faulthandler
import os
import pickle
import resource
import signal
import sys
import termios

from support import raises


def run(code, **options):
    return os.posix_spawn(sys.executable, [sys.executable, "-c", code], os.environ | {"PYTHON_JIT": "off"}, **options)


def exit_code(pid):
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


actions = [(os.POSIX_SPAWN_OPEN, 1, "out", os.O_WRONLY | os.O_CREAT, 0o600), (os.POSIX_SPAWN_DUP2, 1, 9)]
assert exit_code(run("import os; os.write(1, b'a'); os.write(9, b'b')", file_actions=actions)) == 0
with open("out") as file:
    assert file.read() == "ab"
assert exit_code(run("import os; exit(os.getpgrp() != os.getpid())", setpgroup=0)) == 0
earlier = signal.signal(signal.SIGHUP, signal.SIG_IGN)
for restored, status in [([], 0), ([signal.SIGHUP, signal.SIGKILL], -signal.SIGHUP), ([signal.SIGUSR1], 0)]:
    assert exit_code(os.posix_spawnp("sh", ["sh", "-c", "kill -HUP $$"], {}, setsigdef=restored)) == status
    os.kill(os.getpid(), signal.SIGHUP)
assert signal.signal(signal.SIGHUP, earlier) == signal.SIG_IGN
with raises(FileNotFoundError):
    os.posix_spawnp("no-such-program", ["x"], {})
with raises(TypeError):
    run("", file_actions=[(os.POSIX_SPAWN_CLOSE,)])

pid = run("exit(7)")
change = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
assert (change.si_pid, change.si_status, change.si_code, change.si_signo) == (pid, 7, os.CLD_EXITED, signal.SIGCHLD)
assert exit_code(pid) == 7

# Settings hold for threads that exist already, wherever they run.
THREADED = """
import os, threading
one, go, seen = {min(os.sched_getaffinity(0))}, threading.Event(), []
thread = threading.Thread(target=lambda: go.wait() and seen.append(os.sched_getaffinity(0)))
if __import__("sys").implementation.name == "gorgon":
    thread.start()
os.sched_setaffinity(0, one)
thread.ident or thread.start()
go.set(), thread.join()
exit(seen != [one])
"""
assert exit_code(run(THREADED)) == 0
parameter = os.sched_getparam(0)
assert pickle.loads(pickle.dumps(parameter)) == parameter == os.sched_param(parameter.sched_priority)
print(os.sched_getscheduler(0), os.sched_get_priority_max(os.SCHED_FIFO), os.getresuid(), os.getgrouplist("no-such-user", 4242))
print(os.sysconf("SC_PAGE_SIZE"), os.sysconf(os.sysconf_names["SC_CLK_TCK"]), os.pathconf(".", "PC_NAME_MAX"))
assert os.sysconf("SC_PHYS_PAGES") > 0
with raises(ValueError, "unrecognized configuration name"):
    os.sysconf("SC_NOTHING")

fd = os.open("regions", os.O_RDWR | os.O_CREAT)
assert os.pwritev(fd, [b"ab", b"cde"], 2) == 5
parts = [bytearray(1), bytearray(9)]
assert os.preadv(fd, parts, 3) == 4 and b"".join(parts).rstrip(b"\0") == b"bcde"
os.posix_fadvise(fd, 0, 0, os.POSIX_FADV_RANDOM)
os.lockf(fd, os.F_LOCK, 0)
TRY = "import os\ntry: os.lockf(os.open('regions', os.O_RDWR), os.F_TEST, 0)\nexcept OSError as e: exit(e.errno)"
assert exit_code(run(TRY)) == errno.EACCES
os.lockf(fd, os.F_ULOCK, 0)
assert exit_code(run(TRY)) == 0

master = os.posix_openpt(os.O_RDWR | os.O_NOCTTY)
os.grantpt(master), os.unlockpt(master)
slave = os.open(os.ptsname(master), os.O_RDWR | os.O_NOCTTY)
termios.tcflow(slave, termios.TCOOFF), termios.tcflow(slave, termios.TCOON)
LOGIN = "import os; os.login_tty(9); os.write(1, b'%d' % (os.tcgetpgrp(0) == os.getpid()))"
assert exit_code(run(LOGIN, file_actions=[(os.POSIX_SPAWN_DUP2, slave, 9)])) == 0
assert os.read(master, 1) == b"1"

assert resource.prlimit(0, resource.RLIMIT_CORE) == resource.getrlimit(resource.RLIMIT_CORE)
with raises(ValueError):
    resource.setrlimit(resource.RLIMIT_CORE, (-5, -5))

caught = []
signal.signal(signal.SIGRTMIN + 1, lambda number, _: caught.append(number - signal.SIGRTMIN))
signal.raise_signal(signal.SIGRTMIN + 1)
assert caught == [1]

with open("stacks", "w+") as file:
    faulthandler.register(signal.SIGRTMIN + 1, file, all_threads=False, chain=True)
    signal.raise_signal(signal.SIGRTMIN + 1)
    assert faulthandler.unregister(signal.SIGRTMIN + 1) and not faulthandler.unregister(signal.SIGRTMIN + 1)
    assert file.seek(0) == 0 and "in <module>" in file.read() and caught == [1, 1]
