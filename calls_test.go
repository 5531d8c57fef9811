package gorgon_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/gorgon-py/gorgon"
)

func inParallel(n int, run func(index int)) {
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { run(i) })
	}
	group.Wait()
}

func TestManyGoroutinesShareARuntime(t *testing.T) {
	const goroutines, calls = 200, 50
	rt := start(t, gorgon.Config{})
	var arrived sync.WaitGroup
	arrived.Add(goroutines)
	set(t, rt, "meet", func() {
		arrived.Done()
		arrived.Wait()
	})
	set(t, rt, "record", &order{})
	exec(t, rt, `
seen, total = [], 0
def note(n):
    global total
    import math
    seen.append(n)
    total += 1
    record.remark = "x" * (n % 40)
    return record.remark.strip("x")
`)
	inParallel(goroutines, func(index int) {
		_, err := gorgon.Call[any](t.Context(), rt, "meet")
		for i := 0; i < calls && err == nil; i++ {
			var rest string
			rest, err = gorgon.Call[string](t.Context(), rt, "note", index*calls+i)
			wantEqual(t, rest, "")
		}
		wantIs(t, err, nil)
	})
	wantValue(t, rt, "total, len(set(seen))", []int{goroutines * calls, goroutines * calls})
}

func TestNestedCallsStayOnOneThread(t *testing.T) {
	rt := start(t, gorgon.Config{})
	set(t, rt, "down", func(n int) (int, error) { return gorgon.Call[int](context.Background(), rt, "count", n-1) })
	exec(t, rt, `
import _thread
lock = _thread.RLock()
def count(n):
    with lock:
        return n and 1 + down(n)

assert count(50) == 50
with raises(RecursionError):
    count(-1)
results = []
_thread.start_joinable_thread(lambda: results.append(count(5))).join()
assert results == [5]
`)
}

func TestObjects(t *testing.T) {
	ctx, rt := t.Context(), start(t, gorgon.Config{})
	types, err := rt.Import(ctx, "types")
	check(t, err)
	box, err := gorgon.Call[*gorgon.Object](ctx, types, "SimpleNamespace", gorgon.Kwargs{"items": []int{1}})
	check(t, err)
	check(t, box.Set(ctx, "name", "b"))
	push, err := gorgon.Get[*gorgon.Object](ctx, box, "items.append")
	check(t, err)
	_, err = gorgon.Call[struct{}](ctx, push, "", box)
	check(t, err)
	wantEqual(t, box.String(), "namespace(items=[1, namespace(...)], name='b')")
	_, err = gorgon.Get[int](ctx, box, "missing")
	wantIs(t, err, class("AttributeError"))
	_, err = gorgon.Get[int](ctx, rt, "types")
	wantIs(t, err, class("NameError"))
	if _, err = gorgon.Get[int](ctx, (*gorgon.Object)(nil), ""); err == nil {
		t.Error("a nil object has a value")
	}
}

func TestHandlesAreRoots(t *testing.T) {
	rt := start(t, gorgon.Config{})
	exec(t, rt, `
import gc
finalized = []
class Cycle:
    def __init__(self, name):
        self.name, self.me = name, self
    def __del__(self):
        finalized.append(self.name)
`)
	held := eval[*gorgon.Object](t, rt, "[Cycle('held')]")
	method := eval[func() string](t, rt, "Cycle('bound').__repr__")
	eval[*gorgon.Object](t, rt, "Cycle('dropped')")
	set(t, rt, "collect", func() error { return rt.Exec(t.Context(), "gc.collect()") })
	runtime.GC()
	exec(t, rt, "Cycle('garbage'); [Cycle('operand'), collect()]; finalized.sort()")
	wantValue(t, rt, "finalized", []string{"dropped", "garbage"})
	runtime.KeepAlive([]any{held, method})
}

func TestPrograms(t *testing.T) {
	ctx, rt := t.Context(), start(t, gorgon.Config{})
	setup, err := rt.Compile("setup.py", "factor = 3\ndef fail():\n    raise KeyError(1)")
	check(t, err)
	_, err = gorgon.Run[any](ctx, setup, nil)
	check(t, err)
	rule, err := rt.Compile("rule", "sum(factor * n for _ in range(2))")
	check(t, err)
	inParallel(8, func(n int) {
		got, err := gorgon.Run[int](ctx, rule, map[string]any{"n": n})
		wantEqual(t, []any{got, err}, []any{6 * n, nil})
	})
	wantValue(t, rt, "'n' in globals()", false)
	e, _ := errors.AsType[*gorgon.Error](rt.Exec(ctx, "fail()"))
	wantEqual(t, strings.Contains(e.Traceback, `File "setup.py", line 3, in fail`), true)
	_, err = rt.Compile("bad.py", "def")
	wantEqual(t, err.Error(), "SyntaxError: invalid syntax (bad.py, line 1)")
}

type codedError struct{ code int }

func (e codedError) Error() string { return fmt.Sprint("code ", e.code) }

func TestErrors(t *testing.T) {
	ctx, rt := t.Context(), start(t, gorgon.Config{})
	failures := map[string]error{
		"coded":   fmt.Errorf("wrapped: %w", codedError{7}),
		"missing": fs.ErrNotExist,
		"errno":   &fs.PathError{Op: "open", Path: "f", Err: syscall.EISDIR},
		"chosen":  &gorgon.Error{Type: "Own", Message: "why"},
		"unknown": &gorgon.Error{Type: "Nowhere", Message: "why"},
	}
	set(t, rt, "fail", func(name string) error { return failures[name] })
	set(t, rt, "relay", func(source string) error { return rt.Exec(ctx, source) })
	set(t, rt, "crash", func(n int) int { return []int{}[n] })
	exec(t, rt, `
class Own(LookupError): pass
for name, kind in dict(coded=RuntimeError, missing=FileNotFoundError, errno=IsADirectoryError, chosen=Own, unknown=RuntimeError).items():
    with raises(kind):
        fail(name)
original = Own()
try:
    relay("raise original")
except Own as caught:
    assert caught is original
`)
	err := rt.Exec(ctx, "try: fail('coded')\nexcept Exception as e: raise Own('outer') from e")
	coded, _ := errors.AsType[codedError](err)
	wantEqual(t, []any{err.Error(), coded.code, errors.Is(err, class("KeyError"))}, []any{"Own: outer", 7, false})
	wantIs(t, err, class("LookupError"))
	wantIs(t, rt.Exec(ctx, "open('/nowhere')"), fs.ErrNotExist)
	wantIs(t, rt.Exec(ctx, "raise ExceptionGroup('', [KeyError()])"), class("KeyError"))
	wantIs(t, rt.Exec(ctx, "raise SystemExit(3)"), &gorgon.Error{Type: "SystemExit", Message: "3"})
	wantIs(t, rt.Exec(ctx, "e = Own(); raise e from e"), class("Own"))
	wantIs(t, eval[error](t, rt, "Own()"), class("Own"))

	err = rt.Exec(ctx, "crash(1)")
	wantIs(t, err, class("gorgon.GoPanic"))
	if _, ok := errors.AsType[runtime.Error](err); !ok {
		t.Errorf("%v does not hold the panic", err)
	}
}

func TestAGoFunctionMayEndItsGoroutine(t *testing.T) {
	rt := start(t, gorgon.Config{})
	set(t, rt, "leave", runtime.Goexit)
	inParallel(4, func(int) { t.Error(rt.Exec(t.Context(), "leave()")) })
	exec(t, rt, "import _thread\n_thread.start_joinable_thread(leave).join()")
	wantValue(t, rt, "1 + 1", 2)
}
