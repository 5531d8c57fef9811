package gorgon_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/gorgon-py/gorgon"
)

// childMark makes the test binary stand in for a program that a runtime starts.
const childMark = "GORGON_TEST_CHILD"

func TestMain(m *testing.M) {
	if os.Getenv(childMark) != "" {
		input, _ := io.ReadAll(os.Stdin)
		fmt.Print(strings.ToUpper(string(input)))
		return
	}
	m.Run()
}

func writeFile(t *testing.T, name, content string) string {
	check(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func wantFile(t *testing.T, name, content string) {
	t.Helper()
	data, err := os.ReadFile(name)
	check(t, err)
	wantEqual(t, string(data), content)
}

func openRoot(t *testing.T, folder string) *os.Root {
	root, err := os.OpenRoot(folder)
	check(t, err)
	t.Cleanup(func() { check(t, root.Close()) })
	return root
}

func TestTheZeroConfigGrantsNoFiles(t *testing.T) {
	name := writeFile(t, filepath.Join(t.TempDir(), "secret.py"), "secret")
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	check(t, err)
	rt := start(t, gorgon.Config{})
	set(t, rt, "name", name)
	set(t, rt, "fd", file.Fd())
	exec(t, rt, `
import _posixshmem, errno, fcntl, mmap, os, pwd, socket, sqlite3, ssl, sys, tempfile
assert os.listdir("/") == ["gorgon"] and "def makedirs" in open(os.__file__).read()
for attempt in [
    lambda: open(name), lambda: open(name, "w"), lambda: os.stat(name), lambda: os.remove(name), lambda: os.chmod(name, 0),
    lambda: os.rename(name, name + "2"), lambda: os.listdir(os.path.dirname(name)), lambda: open("/gorgon/../.." + name),
    lambda: open(os.__file__, "a"), lambda: os.write(os.open(os.__file__, os.O_RDONLY), b"x"), tempfile.mkstemp,
    lambda: ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(name),
    lambda: _posixshmem.shm_open("/gorgon-test", os.O_RDONLY),
]:
    with raises(OSError):
        attempt()
for attempt in [
    lambda: os.read(fd, 1), lambda: os.write(fd, b"x"), lambda: os.close(fd), lambda: os.dup(fd), lambda: open(fd),
    lambda: mmap.mmap(fd, 1), lambda: fcntl.fcntl(fd, fcntl.F_GETFL), lambda: socket.socket(fileno=fd),
]:
    with raises(OSError, "[Errno 9] Bad file descriptor"):
        attempt()
os.dup2(1, fd)
os.closerange(3, 1000)

db = sqlite3.connect(":memory:")
for attempt in [
    lambda: sqlite3.connect(name + ".db"), lambda: sqlite3.connect(f"file:{name}.db", uri=True),
    lambda: db.execute(f"attach '{name}.db' as other"), lambda: db.execute("attach ? as other", [name + ".db"]),
    lambda: db.execute(f"attach '{name}' || '.db' as other"), lambda: db.execute(f"vacuum into '{name}.db'"),
]:
    with raises(sqlite3.DatabaseError):
        attempt()
db.close()
sys.path.append(os.path.dirname(name))
with raises(ModuleNotFoundError):
    import secret
assert pwd.getpwall() == [] and ssl.create_default_context().get_ca_certs() == []
`)
	entries, err := os.ReadDir(filepath.Dir(name))
	check(t, err)
	wantEqual(t, len(entries), 1)
	wantFile(t, name, "secret")
	check(t, file.Close())
}

func TestTheZeroConfigGrantsNoNetwork(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	rt := start(t, gorgon.Config{})
	set(t, rt, "port", listener.Addr().(*net.TCPAddr).Port)
	set(t, rt, "path", filepath.Join(t.TempDir(), "socket"))
	exec(t, rt, `
import array, socket
a, b = socket.socketpair(type=socket.SOCK_DGRAM)
for attempt in [
    lambda: socket.create_connection(("127.0.0.1", port)), lambda: socket.create_server(("127.0.0.1", 0)),
    lambda: socket.socket(type=socket.SOCK_DGRAM), lambda: socket.socket(socket.AF_UNIX),
    lambda: a.connect(path), lambda: a.bind(path), lambda: a.sendto(b"x", path),
    lambda: a.sendmsg([b"x"], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [1]))]),
]:
    with raises(PermissionError):
        attempt()
with raises(socket.gaierror):
    socket.gethostbyname("localhost")
assert socket.gethostname() == "localhost" and socket.if_nameindex() == []
`)
	check(t, listener.Close())
}

func TestARuntimeCannotTouchTheProcess(t *testing.T) {
	t.Setenv("GORGON_TEST_VALUE", "outer")
	state := func() []any {
		var limit syscall.Rlimit
		cwd, err := os.Getwd()
		mask := syscall.Umask(0o022)
		syscall.Umask(mask)
		return []any{cwd, err, mask, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit), limit, os.Getenv("GORGON_TEST_VALUE")}
	}
	before := state()
	rt := start(t, gorgon.Config{})
	set(t, rt, "program", os.Args[0])
	exec(t, rt, `
import faulthandler, os, resource, signal, subprocess, sys, time
assert os.environ == {} and sys.stdin.read() == "" and print("dropped") is None
os.environ["GORGON_TEST_VALUE"] = "inner"
os.chdir("/gorgon")
os.umask(0o777)
assert os.getcwd() == "/gorgon"
child = [program, "-test.run=^$"]
for attempt in [
    lambda: os._exit(1), os.abort, lambda: os.kill(os.getpid(), signal.SIGTERM), lambda: os.execv(program, child),
    lambda: subprocess.run(child), lambda: os.posix_spawn(program, child, {}), os.wait, os.setsid, lambda: os.nice(1),
    lambda: os.setuid(os.getuid()), lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (10, 10)), os.openpty,
    lambda: signal.signal(signal.SIGTERM, print), lambda: signal.raise_signal(signal.SIGTERM), lambda: signal.alarm(1),
    lambda: signal.setitimer(signal.ITIMER_REAL, 0.001),
]:
    with raises((OSError, ValueError, RuntimeError)):
        attempt()
with raises(OSError, "[Errno 24] Too many open files"):
    while True:
        os.dup(1)
`)
	wantEqual(t, state(), before)
}

func TestStreamsAndEnvironment(t *testing.T) {
	var out, errs strings.Builder
	exec(t, start(t, gorgon.Config{Stdin: strings.NewReader("one\ntwo"), Stdout: &out, Stderr: &errs, Env: []string{"A=1"}, Args: []string{"x", "y"}}), `
print(input("? "), end="|")
import os, sys
print(sys.stdin.read(), dict(os.environ), sys.argv)
os.write(2, b"raw")
`)
	wantEqual(t, []string{out.String(), errs.String()}, []string{"? one|two {'A': '1'} ['x', 'y']\n", "raw"})
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAWriterCannotCallItsRuntime(t *testing.T) {
	var rt *gorgon.Runtime
	rt = start(t, gorgon.Config{Stdout: writerFunc(func([]byte) (int, error) { return 0, rt.Set("x", 1) })})
	wantIs(t, rt.Exec(t.Context(), "print()"), syscall.EIO)
}

func TestMounts(t *testing.T) {
	outside, folder := writeFile(t, filepath.Join(t.TempDir(), "outside"), "secret"), t.TempDir()
	check(t, os.Symlink(outside, filepath.Join(folder, "escape")))
	check(t, syscall.Mkfifo(filepath.Join(folder, "fifo"), 0o600))
	code := fstest.MapFS{"pkg/__init__.py": {}, "pkg/rules.py": {Data: []byte("answer = 42")}}
	rt := start(t, gorgon.Config{Path: []string{"/app"}, Mounts: []gorgon.Mount{{At: "/app", FS: code}, {At: "/var/data", Root: openRoot(t, folder)}}})
	exec(t, rt, `
import mmap, os, pathlib, shutil, sqlite3, tempfile
from pkg.rules import answer
assert answer == 42 and sorted(os.listdir("/")) == ["app", "gorgon", "var"]
os.chdir("/var/data")
shutil.copytree("/app/pkg", "copy", copy_function=shutil.copyfile)
os.chmod("copy", 0o4755)
os.symlink("copy/rules.py", "link")
assert os.stat("copy").st_mode & 0o7777 == 0o755 and pathlib.Path("link").read_text() == "answer = 42"
shutil.rmtree("copy")
with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile(dir=scratch) as file:
    file.write(bytes(1 << 16))
    file.flush()
    view = mmap.mmap(file.fileno(), 0)
    view[0] = 1
    assert os.pread(file.fileno(), 1, 0) == b"\1"
db = sqlite3.connect("notes.db")
db.executescript("create table notes(text); attach 'more.db' as more; create table more.notes(text)")
db.close()
for attempt in [
    lambda: open("escape"), lambda: open("escape", "w"), lambda: open("fifo"), lambda: os.symlink("../x", "up"),
    lambda: open("/app/new", "w"), lambda: os.rename("link", "/app/link"), lambda: os.rmdir("link"),
]:
    with raises(OSError):
        attempt()
with raises(sqlite3.OperationalError):
    sqlite3.connect("escape")
open("unclosed", "w").write("kept")
file = open("shrinking", "w+b")
file.truncate(1 << 16)
view = mmap.mmap(file.fileno(), 0)
file.truncate(0)
`)
	if rt.Exec(t.Context(), "view[-1]") == nil {
		t.Error("read beyond the end of a mapped file")
	}
	check(t, rt.Close())
	wantFile(t, filepath.Join(folder, "unclosed"), "kept")
	wantFile(t, outside, "secret")
	_, err := os.Stat(filepath.Join(folder, "more.db"))
	check(t, err)
}

func TestBadConfigs(t *testing.T) {
	files := fstest.MapFS{}
	for want, config := range map[string]gorgon.Config{
		"gorgon: MaxMemory is negative":                    {MaxMemory: -1},
		`gorgon: the mount at "a" needs an absolute path`:  {Mounts: []gorgon.Mount{{At: "a", FS: files}}},
		`gorgon: the mount at "/" needs either FS or Root`: {Mounts: []gorgon.Mount{{At: "/"}}},
		`gorgon: there are two mounts at "/a/"`:            {Mounts: []gorgon.Mount{{At: "/a", FS: files}, {At: "/a/", FS: files}}},
	} {
		_, err := gorgon.New(config)
		wantEqual(t, fmt.Sprint(err), want)
	}
}

func TestDial(t *testing.T) {
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, "%s %d", r.Host, len(body))
	})
	plain, secure := httptest.NewServer(echo), httptest.NewTLSServer(echo)
	defer plain.Close()
	defer secure.Close()
	servers := map[string]*httptest.Server{"service.test:80": plain, "example.com:443": secure}
	rt := start(t, gorgon.Config{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		if server := servers[address]; server != nil {
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		} else if address == "silent.test:80" {
			<-ctx.Done()
		}
		return nil, errors.New("not allowed")
	}})
	set(t, rt, "certificate", secure.Certificate().Raw)
	exec(t, rt, `
import asyncio, socket, ssl
from urllib.request import urlopen
assert urlopen("http://service.test", bytes(1 << 20)).read() == b"service.test 1048576"
assert urlopen("https://example.com", context=ssl.create_default_context(cadata=certificate)).read() == b"example.com 0"
with raises(PermissionError):
    socket.create_connection(("other.test", 80))
with raises(TimeoutError):
    socket.create_connection(("silent.test", 80), timeout=0.001)
with raises(PermissionError):
    socket.create_server(("127.0.0.1", 0))

async def fetch():
    reader, writer = await asyncio.open_connection("service.test", 80)
    writer.write(b"GET / HTTP/1.0\r\nHost: a\r\n\r\n")
    return await reader.read()
assert asyncio.run(fetch()).endswith(b"a 0")
`)
	wantIs(t, cancelInside(t, rt, "begin(); socket.create_connection(('silent.test', 80))"), context.Canceled)
	check(t, rt.Close())
}

func TestListen(t *testing.T) {
	rt := start(t, gorgon.Config{Listen: new(net.ListenConfig).Listen})
	exec(t, rt, `
import socketserver, threading
class Shout(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(self.rfile.read().upper())
server = socketserver.TCPServer(("127.0.0.1", 0), Shout)
threading.Thread(target=server.serve_forever).start()
`)
	conn, err := net.Dial("tcp", eval[string](t, rt, "'%s:%d' % server.server_address"))
	check(t, err)
	_, err = io.WriteString(conn, "hello")
	check(t, errors.Join(err, conn.(*net.TCPConn).CloseWrite()))
	reply, err := io.ReadAll(conn)
	check(t, errors.Join(err, conn.Close()))
	wantEqual(t, string(reply), "HELLO")
}

func TestAllowProcess(t *testing.T) {
	program, err := os.Executable()
	check(t, err)
	var out strings.Builder
	var asked atomic.Int32
	rt := start(t, gorgon.Config{Stdout: &out, Env: []string{childMark + "=1"}, AllowProcess: func(path string, args []string) bool {
		asked.Add(1)
		return path == program && len(args) == 1
	}})
	set(t, rt, "program", program)
	exec(t, rt, `
import subprocess
assert subprocess.run([program], input=b"piped", capture_output=True, check=True).stdout == b"PIPED"
subprocess.run([program], input=b"inherited", check=True)
with raises(PermissionError):
    subprocess.run([program, "more"])
waiting = subprocess.Popen([program], stdin=subprocess.PIPE)
`)
	pid := eval[int](t, rt, "waiting.pid")
	check(t, rt.Close())
	wantEqual(t, []any{out.String(), asked.Load(), syscall.Kill(pid, 0)}, []any{"INHERITED", int32(4), syscall.ESRCH})
}
