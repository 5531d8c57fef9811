package gorgon_test

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorgon-py/gorgon"
)

const endlessSetup = `
import asyncio, hashlib, itertools, os, queue, re, select, socket, sqlite3, threading, time
def stubborn():
    while True:
        try:
            while True: pass
        except BaseException:
            stubborn()
        finally:
            stubborn()
text = "a" * 100
pair = socket.socketpair()
pipe = os.pipe()
huge = 7 ** 100_000
def shared(kind):
    value = kind()
    for _ in range(60):
        value = kind([value, value])
    return value
`

// endless holds programs that would never end, or not for minutes.
var endless = map[string]string{
	"loop":       "n = 0\nwhile True: n += 1",
	"stubborn":   "stubborn()",
	"swallowed":  "try: time.sleep(1e6)\nexcept BaseException: pass",
	"built-in":   "sum(itertools.count())",
	"search":     "-1 in iter(range(10**15))",
	"regexp":     "re.match('(a+)+b', text)",
	"power":      "7 ** 100_000_000",
	"modular":    "pow(huge, huge, huge + 2)",
	"comparison": "shared(list) == shared(list)",
	"factorial":  "__import__('math').factorial(10**7)",
	"pbkdf2":     "hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)",
	"sqlite":     "sqlite3.connect(':memory:').execute('with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) from n')",
	"sleep":      "time.sleep(1e6)",
	"lock":       "threading.Event().wait()",
	"queue":      "queue.SimpleQueue().get()",
	"read":       "os.read(pipe[0], 1)",
	"write":      "os.write(os.pipe()[1], bytes(1 << 20))",
	"receive":    "pair[0].recv(1, socket.MSG_WAITALL)",
	"select":     "select.select([], [], [])",
	"asyncio":    "asyncio.run(asyncio.sleep(1e6))",
}

// cancelInside runs source, and cancels it from another goroutine once it has begun.
func cancelInside(t *testing.T, rt *gorgon.Runtime, source string) error {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	set(t, rt, "begin", func() { time.AfterFunc(5*time.Millisecond, cancel) })
	return rt.Exec(ctx, source)
}

func TestCancellation(t *testing.T) {
	rt := start(t, gorgon.Config{})
	exec(t, rt, endlessSetup)
	for name, source := range endless {
		t.Run(name, func(t *testing.T) {
			wantIs(t, cancelInside(t, rt, "begin()\n"+source), context.Canceled)
			wantValue(t, rt, "sum(range(10))", 45)
		})
	}
	for range 30 { // until it is machine code, which polls in other places
		wantIs(t, cancelInside(t, rt, "begin(); stubborn()"), context.Canceled)
	}
	set(t, rt, "silent", make(chan int))
	set(t, rt, "wait", func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	})
	set(t, rt, "detached", func() error { return rt.Exec(context.Background(), "stubborn()") })
	for _, source := range []string{"next(silent)", "silent.send(1)", "try: wait()\nexcept Exception: pass", "detached()"} {
		wantIs(t, cancelInside(t, rt, "begin()\n"+source), context.Canceled)
	}
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	wantIs(t, rt.Exec(expired, "ran = True"), context.DeadlineExceeded)
	wantValue(t, rt, "'ran' in globals()", false)
}

func TestCancellationEndsALoopThatCatchesAtEveryPoll(t *testing.T) {
	rt := start(t, gorgon.Config{})
	exec(t, rt, `
import dis
def spin():
    while True:
        try:
            while True: pass
        except: pass

entries = [(e.start, e.end, e.target, e.depth * 2 + e.lasti) for e in dis.Bytecode(spin).exception_entries]
edge = [i for i in dis.get_instructions(spin) if i.opname == "JUMP_BACKWARD"][-1]
entries.append((edge.offset, edge.end_offset, *entries[0][2:]))
table = b"".join(bytes([0x80 | start // 2, (end - start) // 2, target // 2, depth]) for start, end, target, depth in sorted(entries))
spin.__code__ = spin.__code__.replace(co_exceptiontable=table)
`)
	wantIs(t, cancelInside(t, rt, "begin(); spin()"), context.Canceled)
	exec(t, rt, "with raises(KeyError): {}[0]")
}

func TestCancellingAnInnerCallLeavesTheOuter(t *testing.T) {
	rt := start(t, gorgon.Config{})
	set(t, rt, "briefly", func(ctx context.Context, source string) error {
		ctx, cancel := context.WithTimeout(ctx, time.Millisecond)
		defer cancel()
		return rt.Exec(ctx, source)
	})
	exec(t, rt, "with raises(TimeoutError): briefly('while True: pass')\nassert sum(range(10)) == 45")
}

func TestACancelledCallStartsNoFinalizer(t *testing.T) {
	rt := start(t, gorgon.Config{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	set(t, rt, "cancel", func() {
		cancel()
		for range 3 {
			runtime.GC()
		}
	})
	wantIs(t, rt.Exec(ctx, `
import gc, time
done = []
class Slow:
    def __del__(self):
        time.sleep(0.005)
        for _ in range(10_000): pass
        done.append(1)
def make():
    for _ in range(2): Slow()
make()
cancel()
while True: pass
`), context.Canceled)
	exec(t, rt, "gc.collect()\nassert done == [1, 1], done")
}

func TestCancellationLeavesNoLockHeld(t *testing.T) {
	rt := start(t, gorgon.Config{})
	exec(t, rt, `
import sys, threading, importlib._bootstrap as imports
lock, condition = threading.Lock(), threading.Condition()
def churn():
    while True:
        with lock, condition:
            sys.modules.pop("stat", None)
            import stat
`)
	for range 20 {
		wantIs(t, cancelInside(t, rt, "begin(); churn()"), context.Canceled)
		wantValue(t, rt, "lock.locked(), condition.locked(), any(ref() and ref().count for ref in list(imports._module_locks.values()))", []bool{false, false, false})
	}
}

func TestMemoryLimit(t *testing.T) {
	rt := start(t, gorgon.Config{MaxMemory: 8 << 20})
	exec(t, rt, "import collections, io, itertools, mmap")
	for name, body := range map[string]string{
		"bytes":     "bytes(1 << 30)",
		"repeat":    "[0] * (1 << 28)",
		"range":     "list(range(1 << 28))",
		"shift":     "1 << (1 << 33)",
		"doubling":  "s = 'x'\n    while True: s += s",
		"list":      "a = []\n    while True: a.append([len(a)])",
		"chain":     "a = None\n    while True: a = a, 1",
		"dict":      "d = {}\n    while True: d[len(d)] = str(len(d))",
		"buffers":   "a = []\n    while True: a.append(bytearray(1 << 20))",
		"stream":    "s = io.BytesIO()\n    while True: s.write(bytes(1000))",
		"text":      "s = io.StringIO()\n    while True: s.write('x' * 1000)",
		"recursion": "__import__('sys').setrecursionlimit(10**9)\n    hog()",
		"half list": "list(map(str, itertools.count()))",
		"half set":  "set(itertools.count())",
		"half dict": "dict(enumerate(itertools.count()))",
		"fromkeys":  "dict.fromkeys(itertools.count())",
		"tuple":     "tuple(itertools.count())",
		"sorted":    "sorted(itertools.count())",
		"join":      "''.join(itertools.repeat('x'))",
		"star":      "print(*itertools.count())",
		"deque":     "collections.deque(itertools.count())",
		"format":    "f'{1:1000000000}'",
		"long join": "''.join(['x' * 40000] * 40000)",
		"bytearray": "bytearray(itertools.repeat(0))",
	} {
		t.Run(name, func(t *testing.T) {
			wantIs(t, rt.Exec(t.Context(), "def hog():\n    "+body+"\nhog()"), class("MemoryError"))
		})
	}
	exec(t, rt, `
for _ in range(100):
    garbage = bytes(1 << 20)
with raises((OSError, MemoryError)):
    [mmap.mmap(-1, 3 << 20) for _ in range(3)]
`)
}

func TestMemoryLimitBoundsDatabases(t *testing.T) {
	exec(t, start(t, gorgon.Config{MaxMemory: 32 << 20}), `
import sqlite3
db = sqlite3.connect(":memory:", autocommit=True)
db.execute("create table t(b)")
with raises(sqlite3.OperationalError, "database or disk is full"):
    for _ in range(100):
        db.execute("insert into t values (zeroblob(1 << 20))")
assert db.execute("select count(*) from t").fetchone() == (31,)
`)
}

func TestCatchingMemoryErrorDoesNotLiftTheLimit(t *testing.T) {
	rt := start(t, gorgon.Config{MaxMemory: 4 << 20})
	err := rt.Exec(t.Context(), `
hoard = []
while True:
    try:
        while True:
            hoard.append(bytes(1000))
    except MemoryError:
        pass
`)
	wantIs(t, err, class("MemoryError"))
	set(t, rt, "hoard", strings.Repeat("x", 12<<20))
	wantIs(t, rt.Exec(t.Context(), "while True: bytes(1000)"), class("MemoryError"))
	wantIs(t, rt.Exec(t.Context(), "pass"), class("MemoryError"))
	set(t, rt, "hoard", nil)
	wantValue(t, rt, "len(bytes(1000))", 1000)
}

func TestThreadLimit(t *testing.T) {
	exec(t, start(t, gorgon.Config{MaxThreads: 2}), `
import threading
for _ in range(20):
    go = threading.Event()
    threads = [threading.Thread(target=go.wait) for _ in range(3)]
    threads[0].start(), threads[1].start()
    with raises(RuntimeError, "can't start new thread"):
        threads[2].start()
    go.set()
    threads[0].join(), threads[1].join()
`)
	exec(t, start(t, gorgon.Config{MaxThreads: -1}), "import _thread\nwith raises(RuntimeError): _thread.start_new_thread(int, ())")
}

func TestCloseEndsCallsAndThreads(t *testing.T) {
	var output strings.Builder
	rt := start(t, gorgon.Config{Stdout: &output, Stderr: &output})
	begun := make(chan struct{})
	set(t, rt, "begun", begun)
	set(t, rt, "wait", func(ctx context.Context) { <-ctx.Done() })
	set(t, rt, "close", rt.Close)
	exec(t, rt, endlessSetup+`
import atexit
atexit.register(print, "exit")
class Last:
    def __del__(self): print("finalized")
last = Last()
for target in stubborn, wait, threading.Event().wait, lambda: os.read(pipe[0], 1):
    threading.Thread(target=target).start()
with raises(RuntimeError):
    close()
`)
	inParallel(2, func(index int) {
		if index == 0 {
			wantIs(t, rt.Exec(t.Context(), "begun.close(); stubborn()"), gorgon.ErrClosed)
		} else {
			<-begun
			wantIs(t, rt.Close(), nil)
		}
	})
	wantIs(t, rt.Set("x", 1), gorgon.ErrClosed)
	wantEqual(t, output.String(), "exit\nfinalized\n")
}

func TestCancellingAFinalizerReportsNothing(t *testing.T) {
	var output strings.Builder
	rt := start(t, gorgon.Config{Stdout: &output, Stderr: &output})
	ctx, cancel := context.WithCancel(t.Context())
	set(t, rt, "cancel", func() { cancel() })
	wantIs(t, rt.Exec(ctx, `
import gc
class Slow:
    def __del__(self):
        cancel()
        while True: pass
Slow()
while True: gc.collect()
`), context.Canceled)
	wantEqual(t, output.String(), "")
}

func TestCloseCutsAnEndlessExitFunctionShort(t *testing.T) {
	rt, err := gorgon.New(gorgon.Config{})
	check(t, err)
	exec(t, rt, "import atexit, time\natexit.register(time.sleep, 1e6)")
	wantIs(t, rt.Close(), context.DeadlineExceeded)
}

func TestRuntimesShareNoState(t *testing.T) {
	runtimes := make([]*gorgon.Runtime, 1000)
	for i := range runtimes {
		runtimes[i] = start(t, gorgon.Config{})
		set(t, runtimes[i], "own", i)
		exec(t, runtimes[i], "__builtins__.mark = own\nclass Sub(float): pass")
		if i%100 == 0 {
			exec(t, runtimes[i], "import os, sys; os.mark = own; os.environ['MARK'] = str(own); sys.setrecursionlimit(100 + own)")
		}
	}
	for i, rt := range runtimes {
		wantValue(t, rt, "own, mark, len(float.__subclasses__())", []int{i, i, 1})
		if i%100 == 0 {
			wantValue(t, rt, "os.mark, int(os.getenv('MARK')), sys.getrecursionlimit() - 100", []int{i, i, i})
		}
	}
}

// Built-in types are shared, and a program can get at the dict behind a class's __dict__.
func TestBuiltInTypesCannotBeChanged(t *testing.T) {
	exec(t, start(t, gorgon.Config{}), `
import gc
class Grabber:
    def __eq__(self, namespace):
        namespace["leak"] = 1
vars(int) == Grabber()
for found in gc.get_referents(vars(int), int) + gc.get_objects():
    if type(found) is dict and "bit_length" in found:
        found["leak"] = 1
vars(str)["maketrans"].__init__(print)
`)
	wantValue(t, start(t, gorgon.Config{}), "hasattr(int, 'leak') or 'leak' in vars(int) or str.maketrans is print", false)
}

func TestRuntimesShareOnlyImmutableObjects(t *testing.T) {
	const census = `
import gc, sys, types
def reachable():
    pending, found = [__import__(name) for name in sys.builtin_module_names] + gc.get_objects(), {}
    for value in pending:
        if id(value) not in found:
            found[id(value)] = value
            pending += gc.get_referents(value)
            pending += [type(value), *vars(value).values()] if isinstance(value, type) else [type(value)]
    return found

def is_mutable(value):
    if isinstance(value, type):
        return not value.__flags__ & 1 << 8
    return isinstance(value, (list, dict, set, bytearray, types.CodeType)) or hasattr(value, "__dict__")
found = reachable()
`
	first, second := start(t, gorgon.Config{}), start(t, gorgon.Config{})
	exec(t, first, census)
	exec(t, second, census)
	set(t, second, "others", eval[[]uint64](t, first, "list(found)"))
	wantValue(t, second, "id(int) in others, id(sys) in others", []bool{true, false})
	wantValue(t, second, "[repr(found[key]) for key in others if key in found and is_mutable(found[key])]", []string{})
}

type usage struct{ bytes, goroutines, descriptors int }

// exceeds allows for Go's own tables, which grow in steps.
func (u usage) exceeds(earlier usage) bool {
	return u.bytes > earlier.bytes+512<<10 || u.goroutines > earlier.goroutines || u.descriptors > earlier.descriptors
}

func currentUsage(t *testing.T) usage {
	for range 4 { // cleanups free more with each
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	open, err := os.ReadDir("/dev/fd")
	check(t, err)
	return usage{int(stats.HeapAlloc), runtime.NumGoroutine(), len(open)}
}

func TestClosedRuntimesLeaveNothing(t *testing.T) {
	for source, count := range map[string]int{
		"def g():\n  try: yield\n  finally: pass\nx = g(); next(x)": 10_000,
		`import _thread, _weakref, posix, select, time
class C:
    def __del__(self): pass
c = C(); r = _weakref.ref(c, print); p = posix.pipe(); select.select([], [], [], 1e-6)
_thread.start_new_thread(time.sleep, (1e6,)); it = iter(numbers); next(it)`: 200,
	} {
		cycle := func(count int) usage {
			for range count {
				rt, err := gorgon.New(gorgon.Config{MaxMemory: 64 << 20, Stdin: strings.NewReader("")})
				check(t, err)
				set(t, rt, "numbers", slices.Values([]int{1, 2}))
				exec(t, rt, source)
				check(t, rt.Close())
			}
			return currentUsage(t)
		}
		before := cycle(10)
		// Timers and goroutines that have done their work may take a moment to go.
		for after, tries := cycle(count), 0; after.exceeds(before); after, tries = cycle(0), tries+1 {
			if time.Sleep(10 * time.Millisecond); tries == 1000 {
				t.Fatalf("%d runtimes took the process from %+v to %+v", count, before, after)
			}
		}
	}
}

func TestANewRuntimeIsSmall(t *testing.T) {
	allocated := func() uint64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start(t, gorgon.Config{})
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if bytes := min(allocated(), allocated(), allocated()); bytes > 1<<20 {
		t.Errorf("it took %d bytes", bytes)
	}
}
