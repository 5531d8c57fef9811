# gorgon only: the pinned CPython has libedit, whose files differ
import io
import os
import readline
import sys

from support import raises


def history():
    return [readline.get_history_item(i + 1) for i in range(readline.get_current_history_length())]


for line in "one", "twö", "three", "four":
    readline.add_history(line)
readline.remove_history_item(2)
readline.replace_history_item(0, "first")
assert history() == ["first", "twö", "four"]
assert readline.get_history_item(0) is None and readline.get_history_item(4) is None
with raises(ValueError, "No history item at position 3"):
    readline.remove_history_item(3)
with raises(ValueError, "History index cannot be negative"):
    readline.replace_history_item(-1, "")

readline.write_history_file("saved")
assert os.stat("saved").st_mode & 0o077 == 0
readline.append_history_file(1, "saved")
readline.append_history_file(0, "saved")
readline.clear_history()
readline.read_history_file("saved")
assert history() == ["first", "twö", "four", "four"]

readline.set_history_length(2)
readline.add_history("last")
readline.append_history_file(1, "saved")
with open("saved") as file:
    assert file.read() == "four\nlast\n"
os.remove("saved")
with raises(FileNotFoundError):
    readline.append_history_file(1, "saved")
with raises(TypeError, "set_completer(func): argument not callable"):
    readline.set_completer(3)

# Away from a terminal, input() is as before.
sys.stdin = io.StringIO("typed\n")
assert input() == "typed" and history()[-1] == "last"
