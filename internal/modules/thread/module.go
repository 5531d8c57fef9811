// Package thread is the _thread module. A Python thread is a goroutine.
package thread

import (
	"fmt"
	"math"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/report"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

func init() { object.RegisterModule("_thread", fill) }

func fill(t *object.Thread, m *object.Module) error {
	m.Add(t,
		lockType, reentrantType, localType, handleType, exceptHookArgs,
		bind.Const("LockType", lockType),
		bind.Const("error", object.RuntimeError),
		bind.Const("TIMEOUT_MAX", float64(math.MaxInt64/time.Second)),
		bind.F0("allocate_lock()", allocateLock),
		bind.F0("allocate()", allocateLock),
		bind.F3("start_new_thread(function, args, kwargs=?, /)", startNewThread),
		bind.F3("start_new(function, args, kwargs=?, /)", startNewThread),
		bind.F3("start_joinable_thread(function, handle=None, daemon=True)", startJoinableThread),
		bind.F1("_make_thread_handle(ident, /)", makeThreadHandle),
		bind.F0("_shutdown()", joinAll),
		bind.F0("_count()", count),
		bind.F0("exit()", exit),
		bind.F0("exit_thread()", exit),
		bind.F0("get_ident()", func(t *object.Thread) (object.Value, error) { return object.Uint64(t.Ident), nil }),
		bind.F0("get_native_id()", nativeID),
		bind.F0("_get_main_thread_ident()", func(t *object.Thread) (object.Value, error) { return object.Uint64(t.Runtime.Main.Ident), nil }),
		bind.F0("_is_main_interpreter()", yes),
		bind.F0("daemon_threads_allowed()", yes),
		bind.F1("stack_size(size=0, /)", stackSize),
		bind.F1("interrupt_main(signum=2, /)", interruptMain),
		bind.F1("_excepthook(args, /)", exceptHook),
	)
	return nil
}

// yes answers the questions that only a subinterpreter would deny.
func yes(*object.Thread) (object.Value, error) { return object.True, nil }

func exit(*object.Thread) (object.Value, error) {
	return object.Nil, object.NewException(object.SystemExit)
}

// nativeID cannot be the kernel's, as a goroutine moves between its threads.
// It is above any that the kernel gives out.
func nativeID(t *object.Thread) (object.Value, error) {
	const pidLimit = 1 << 22
	if t == t.Runtime.Main {
		return object.Int(t.Runtime.Host.Getpid()), nil
	}
	return object.Uint64(pidLimit + t.Ident), nil
}

// stackSize only records the size, because a goroutine's stack grows as needed.
func stackSize(t *object.Thread, size int) (object.Value, error) {
	const smallest = 32 << 10
	switch {
	case size < 0:
		return object.Nil, object.ValueError.Errorf("size must be 0 or a positive value")
	case size != 0 && size < smallest:
		return object.Nil, object.ValueError.Errorf("size not valid: %d bytes", size)
	}
	return object.Int64(registries.Get(t).stackSize.Swap(int64(size))), nil
}

func interruptMain(t *object.Thread, number int32) (object.Value, error) {
	return object.None, object.Hooks.InterruptMain(t, int(number))
}

var exceptHookArgs = structseq.New(structseq.Spec{Name: "_thread._ExceptHookArgs", Fields: "exc_type exc_value exc_traceback thread"})

func exceptHook(t *object.Thread, args object.Value) (object.Value, error) {
	if !args.Is(exceptHookArgs.Type) {
		return object.Nil, object.TypeError.Errorf("_thread.excepthook argument type must be ExceptHookArgs")
	}
	fields := exceptHookArgs.Fields(args)
	class, exception, thread := fields[0], fields[1], fields[3]
	if kind, ok := object.AsType(class); ok && kind.IsSubtype(object.SystemExit) {
		return object.None, nil
	}
	file, err := errorStream(t, thread)
	if err != nil || file.IsNone() {
		return object.None, err
	}
	name, err := threadName(t, thread)
	if err == nil {
		err = report.Write(t, file, "Exception in thread "+name+":\n")
	}
	if err == nil {
		report.Exception(t, file, exception)
	}
	return object.None, err
}

// errorStream returns sys.stderr, or else the one that the thread began with, or None.
func errorStream(t *object.Thread, thread object.Value) (object.Value, error) {
	if file := report.Stream(t, "stderr"); !file.IsNil() || thread.IsNone() {
		return file.OrNone(), nil
	}
	return object.GetAttr(t, thread, object.Intern("_stderr"))
}

func threadName(t *object.Thread, thread object.Value) (string, error) {
	name, err := object.LookupAttr(t, thread, object.Intern("name"))
	if err != nil || name.IsNil() {
		return fmt.Sprint(t.Ident), err
	}
	text, err := object.StrOf(t, name)
	if err != nil {
		return "", err
	}
	return text.String(), nil
}
