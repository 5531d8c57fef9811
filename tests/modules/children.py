import gc
import os
import queue
import signal
import subprocess
import sys

from support import raises

data = bytes(range(256)) * 2000
assert subprocess.run(["cat"], input=data, capture_output=True).stdout == data
assert subprocess.getstatusoutput("echo $0 >&2; exit 3") == (3, "/bin/sh")
assert subprocess.check_output("echo $X; umask", shell=True, env={"X": "y"}, umask=0o027) == b"y\n0027\n"
assert os.waitstatus_to_exitcode(os.system("exit 4")) == 4
if os.path.exists("/proc/self/status"):
    interrupts = queue.SimpleQueue()
    earlier = signal.signal(signal.SIGINT, lambda number, _: interrupts.put(number))
    # The command waits until SIGINT and SIGQUIT, bits 1 and 2, are ignored for it.
    ignored = "grep -q 'SigIgn.*[67ef]$' /proc/$PPID/status"
    assert os.system(f"for _ in $(seq 300); do {ignored} && break; sleep 0.1; done; kill -INT $PPID; kill -QUIT $PPID") == 0
    assert interrupts.empty()
    subprocess.run("kill -INT $PPID", shell=True)
    assert interrupts.get(timeout=60) == signal.SIGINT
    signal.signal(signal.SIGINT, earlier)
assert os.spawnlp(os.P_WAIT, "sh", "sh", "-c", "exit 5") == 5
with raises(FileNotFoundError, "[Errno 2] No such file or directory: 'no such program'"):
    subprocess.run(["no such program"])
with raises(FileNotFoundError, "[Errno 2] No such file or directory: 'nowhere'"):
    subprocess.run(["true"], cwd="nowhere")
with raises(subprocess.TimeoutExpired):
    subprocess.run(["sleep", "60"], timeout=0.01)

r, w = os.pipe()
os.set_inheritable(w, True)
probe = ["test", "-e", f"/dev/fd/{w}"]
assert subprocess.call(probe) == 1
assert subprocess.call(probe, close_fds=False) == subprocess.call(probe, pass_fds=[w]) == 0

daemon = "import os, select, time; select.select([], [], [], 0.001); os.closerange(3, 1000); time.sleep(0.001); select.select([], [], [], 0.001)"
assert subprocess.call([sys.executable, "-c", daemon]) == 0


def interrupt(*_):
    raise ZeroDivisionError


gc.collect()  # or a finalizer could swallow the handler's exception
signal.signal(signal.SIGALRM, interrupt)
with subprocess.Popen(["sleep", "60"]) as child:
    for wait in lambda: os.waitpid(child.pid, 0), lambda: os.read(r, 1), lambda: os.write(w, bytes(1 << 22)):
        with raises(ZeroDivisionError):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            wait()
    child.kill()
assert child.returncode == -signal.SIGKILL
