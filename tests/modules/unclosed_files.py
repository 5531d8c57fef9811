"""A file that is dropped without being closed loses no data and keeps no descriptor."""

import os
import resource
import socket
import subprocess
import sys


def content(path):
    with open(path) as f:
        return f.read()


open("a", "w").write("text")
assert content("a") == "text"
open("b", "wb").write(b"bytes")
assert os.stat("b").st_size == 5
open("c", "w").write("a longer first version")
open("c", "w").write("second")
assert content("c") == "second"
open("d", "a").write("1")
open("d", "a").write("2")
assert subprocess.run(["cat", "d"], capture_output=True).stdout == b"12"

subprocess.run([sys.executable, "-c", "f = open('e', 'w'); f.write('at exit'); cycle = [f]; cycle.append(cycle)"], check=True)
assert content("e") == "at exit"

r, w = os.pipe()
open(w, "w").write("piped")
assert content(r) == "piped"

resource.setrlimit(resource.RLIMIT_NOFILE, (80, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
for i in range(200):
    open(f"file{i}", "w").write(str(i))
    socket.socketpair()
assert [content(f"file{i}") for i in range(200)] == [str(i) for i in range(200)]
