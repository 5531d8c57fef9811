// Package interp assembles a runtime from the built-in types and modules,
// starts it, runs its main program and shuts it down.
package interp

//go:generate go run ./gen

import (
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/diag"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/modules/signal"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/report"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/signals"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Exit statuses, beside those that a program chooses.
const (
	statusFailed      = 1
	statusNoScript    = 2
	statusFlushFailed = 120
	// StatusInterrupted says that KeyboardInterrupt ended the program.
	StatusInterrupted = -int(unix.SIGINT)
)

func init() { object.Hooks.Interrupt, object.Hooks.Stalled = interrupt, lifetime.Stalled }

func interrupt(t *object.Thread, requests sched.Request) error {
	if requests&sched.Exit != 0 {
		// Unwinding would run the thread's finally blocks, which a daemon's never do.
		t.Detach()
		select {}
	}
	if requests&sched.Limit != 0 && t.Caller != nil {
		return CallerOf(t).checkLimits()
	}
	if requests&sched.Signal != 0 {
		return signal.RunHandlers(t)
	}
	return nil
}

// Run runs the program that c describes in a new runtime, and returns its exit
// status. The runtime handles the signals in table, unless that is nil.
func Run(h host.Host, c *config.Config, table *signals.Table) (status int) {
	runtime := object.NewRuntime(h)
	runtime.Config = c
	runtime.GIL = newGIL(runtime)
	diagnostics, err := diag.Start(runtime, table)
	if err == nil && !diagnostics.Interprets() {
		err = enableTier(runtime)
	}
	t := vm.NewThread(runtime)
	runtime.Main = t
	diagnostics.Watch(t)
	t.Join(runtime.GIL)
	defer t.Detach()
	if err != nil {
		report.Stderr(t, "Fatal Python error: "+err.Error()+"\n")
		return statusFailed
	}
	defer func() { status = diagnostics.Finish(t, status) }()
	if err := guarded(t, func() error { return start(t, table) }); object.ErrorIs(err, object.SystemExit) {
		return statusOf(t, err)
	} else if err != nil {
		report.Stderr(t, "Fatal Python error: the interpreter could not start\n"+report.Plain(t, object.AsError(err).Value()))
		return statusFailed
	}
	lifetime.Start(runtime) // no sooner, as start-up drops nothing that is worth a search
	err = guarded(t, func() error {
		status = runMain(t)
		if !shutDown(t) {
			status = statusFlushFailed
		}
		return nil
	})
	if err != nil {
		report.Stderr(t, report.Plain(t, object.AsError(err).Value()))
		return statusFailed
	}
	return status
}

func newGIL(r *object.Runtime) *sched.GIL {
	switch r.Config.GIL {
	case config.TimedGIL:
		return sched.NewTimedGIL(func() time.Duration { return time.Duration(r.SwitchInterval.Load()) })
	case config.TicksGIL:
		return sched.NewTicksGIL()
	}
	return nil
}

// guarded turns a panic into an error.
func guarded(t *object.Thread, run func() error) (err error) {
	defer vm.Recover(t, &err)
	return run()
}

func sysAttr(t *object.Thread, name string) object.Value {
	return t.Runtime.Sys.GetStr(object.Intern(name))
}

func setSysAttr(t *object.Thread, name string, v object.Value) {
	t.Runtime.Sys.SetStr(t, object.Intern(name), v)
}

// call calls a function of a module, importing that if need be.
func call(t *object.Thread, module, function string, args ...object.Value) (object.Value, error) {
	callee, err := object.ImportFrom(t, module, function)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, callee, args...)
}

func str(s string) object.Value { return object.NewStr(s).Value() }
