import errno
import fcntl
import os
import pathlib
import pickle
import stat
import termios
import tty

from support import raises

os.makedirs("d/e")
pathlib.Path("d/f").write_text("12345")
os.symlink("f", "d/link")
os.mkdir(b"d/\xff")
assert sorted(os.listdir("d")) == ["e", "f", "link", "\udcff"]
with os.scandir("d") as entries:
    print(ascii(sorted((e.path, e.is_dir(), e.is_file(), e.is_symlink()) for e in entries)))

os.utime("d/f", ns=(1, 2_000_000_500))
st = os.stat("d/link")
assert (st.st_size, st.st_mtime_ns, st[stat.ST_MTIME]) == (5, 2_000_000_500, 2)
assert stat.S_ISLNK(os.lstat("d/link").st_mode)
assert pickle.loads(pickle.dumps(st)).st_mtime_ns == st.st_mtime_ns
print(os.stat_result(range(10)), os.terminal_size((80, 24)), errno.errorcode[errno.EAGAIN])

with raises(TypeError, "stat: path should be string, bytes, os.PathLike or integer, not float"):
    os.stat(1.5)
with raises(ValueError, "mkdir: embedded null character in path"):
    os.mkdir("a\0")
with raises(FileNotFoundError, "[Errno 2] No such file or directory: 'x' -> 'y'"):
    os.rename("x", "y")
with raises(TypeError, "os.terminal_size() takes a 2-sequence (1-sequence given)"):
    os.terminal_size([1])

r, w = os.pipe()
assert not os.get_inheritable(r)
assert os.writev(w, [b"ab", b"cde"]) == 5
parts = [bytearray(3), bytearray(3)]
assert os.readv(r, parts) == 5 and parts == [b"abc", b"de\0"]

with open("d/f") as first, open("d/f") as second:
    fcntl.flock(first, fcntl.LOCK_EX)
    with raises(BlockingIOError):
        fcntl.flock(second, fcntl.LOCK_EX | fcntl.LOCK_NB)

master, slave = os.openpty()
assert termios.tcgetattr(slave)[tty.LFLAG] & termios.ECHO
tty.setraw(slave)
assert not termios.tcgetattr(slave)[tty.LFLAG] & termios.ECHO
termios.tcsetwinsize(master, (10, 20))
assert os.get_terminal_size(slave) == (20, 10)
with raises(termios.error):
    termios.tcgetattr(r)
assert os.nice(0) == os.getpriority(os.PRIO_PROCESS, 0)

assert os.makedev(-1, -1) == os.makedev(2**32 - 1, 2**32 - 1) == os.major(-1) == os.minor(2**64 - 1) == -1
assert (os.major(os.makedev(8, 300)), os.minor(os.makedev(8, 300))) == (8, 300)
with raises(OverflowError, "can't convert negative int to unsigned"):
    os.makedev(-2, 1)

if hasattr(os, "eventfd"):
    event = os.eventfd(2**32 - 1)
    os.eventfd_write(event, 2**63)
    assert os.eventfd_read(event) == 2**63 + 2**32 - 1
    for negative in (lambda: os.eventfd(-1), lambda: os.eventfd_write(event, -(2**70))):
        with raises(ValueError, "Cannot convert negative int"):
            negative()
    with raises(OverflowError, "Python int too large for C unsigned int"):
        os.eventfd(2**32)
    with raises(OverflowError, "Python int too large for C unsigned long long"):
        os.eventfd_write(event, 2**64)
