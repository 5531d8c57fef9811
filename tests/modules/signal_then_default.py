"""A signal that came while it had a handler does not get the default effect that was restored afterwards."""

import signal
import subprocess

SENDER = "while read line; do kill -USR1 $PPID; echo; done"
calls = []
with subprocess.Popen(["sh", "-c", SENDER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
    for _ in range(2000):
        signal.signal(signal.SIGUSR1, lambda *_: calls.append(1))
        child.stdin.write(b"\n")
        child.stdout.read(1)
        signal.signal(signal.SIGUSR1, signal.SIG_DFL)
print(child.returncode, len(calls) > 1000)
