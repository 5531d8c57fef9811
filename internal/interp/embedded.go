package interp

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/goroutine"
	"github.com/gorgon-py/gorgon/internal/host/sandbox"
	"github.com/gorgon-py/gorgon/internal/jit"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/modules/atexit"
	"github.com/gorgon-py/gorgon/internal/modules/thread"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/stdlib"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// ErrClosed is the error of a call that Close has stopped or forestalled.
var ErrClosed = errors.New("gorgon: the runtime is closed")

// Options are the settings of an embedded runtime.
type Options struct {
	sandbox.Grants
	Args, Path []string
	MaxMemory  int64
	MaxThreads int
}

// Embedded is a runtime that a Go program calls, from any goroutines.
type Embedded struct {
	// Globals is the namespace of __main__.
	Globals *object.Dict
	// HasHandles is set once Go has been given a reference to an object.
	HasHandles atomic.Bool

	runtime *object.Runtime
	host    *sandbox.Host
	seats   seats
	// main is the main thread, which is parked except while the runtime starts or ends.
	main *Caller

	// open ends when Close begins.
	open    context.Context
	shut    context.CancelFunc
	closed  atomic.Bool
	closing sync.Mutex

	imports  lazyImports
	starting sync.WaitGroup // the goroutine that starts them
	memory   *memoryLimit   // or nil
	// launched counts the goroutines of the threads that Python code has started.
	launched   atomic.Int64
	maxThreads int64
	// interruptions counts the times that a thread has been told to stop.
	interruptions atomic.Int64
}

// prefix is where the runtime seems to be installed.
const prefix = "/gorgon"

// defaultMaxThreads is well below the 10,000 system threads at which Go ends the process.
const defaultMaxThreads = 1000

// Embed starts a runtime.
func Embed(o Options) (*Embedded, error) {
	library, err := stdlib.Open()
	if err != nil {
		return nil, err
	}
	c := config.Default()
	c.Prefix, c.BasePrefix, c.LibraryDir = prefix, prefix, prefix+"/"+stdlib.Dir
	c.NoSite, c.NoUserSite, c.IgnoreEnvironment, c.Isolated, c.SafePath, c.UTF8Mode = true, true, true, true, true, true
	c.DontWriteBytecode, c.Unbuffered = true, true
	if c.Argv, c.Path = o.Args, o.Path; len(c.Argv) == 0 {
		c.Argv = []string{""}
	}
	o.Mounts = append([]sandbox.Mount{{At: c.LibraryDir, FS: library}}, o.Mounts...)
	o.MaxMapped = o.MaxMemory
	h, err := sandbox.New(o.Grants)
	if err != nil {
		return nil, err
	}
	e := &Embedded{runtime: object.NewRuntime(h), host: h, maxThreads: int64(cmp.Or(o.MaxThreads, defaultMaxThreads))}
	e.open, e.shut = context.WithCancel(context.Background())
	e.runtime.Config, e.runtime.Embedded, e.runtime.Launch = c, true, e.launch
	jit.Enable(e.runtime, jit.Options{})
	lifetime.Start(e.runtime)
	e.main = e.newCaller(vm.NewThread(e.runtime))
	e.runtime.Main = e.main.T
	e.main.T.Park()
	if err := e.onMain(e.start); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	e.limitMemory(o.MaxMemory)
	return e, nil
}

// onMain runs fn as the main thread, which nothing else may be using.
func (e *Embedded) onMain(fn func(*object.Thread) error) error {
	defer e.seats.lend(e.main)()
	return e.main.run(context.Background(), func(c *Caller) error { return fn(c.T) })
}

func (e *Embedded) start(t *object.Thread) error {
	if err := addCoreModules(t); err != nil {
		return err
	}
	main := object.NewModule(t, "__main__")
	main.Set(t, "__builtins__", t.Runtime.Modules.GetStr(object.Intern("builtins")))
	t.Runtime.Modules.SetStr(t, object.Intern("__main__"), main.Value())
	e.Globals = main.Dict(t)
	return openStreams(t)
}

// launch is the runtime's Launch.
func (e *Embedded) launch(t *object.Thread, run func()) error {
	if e.launched.Add(1); thread.Running(t) > e.maxThreads || e.closed.Load() {
		e.launched.Add(-1)
		return object.RuntimeError.Errorf("can't start new thread")
	}
	c := e.newCaller(t)
	c.contexts, c.depth = []context.Context{context.Background()}, 1
	go func() {
		defer e.launched.Add(-1)
		defer e.seats.lend(c)()
		debug.SetPanicOnFault(true)
		e.memory.watch()
		run()
	}()
	return nil
}

// farewellTime is how long the atexit functions and finalizers of a runtime that is closing may take.
const farewellTime = time.Second

// Close stops the calls and threads, waits for them, and frees all that the runtime holds.
func (e *Embedded) Close() error {
	if e.seats.find(goroutine.ID()) != nil {
		return errors.New("gorgon: Close was called by a function that the runtime is running")
	}
	e.closing.Lock()
	defer e.closing.Unlock()
	if e.closed.Swap(true) {
		return nil
	}
	e.shut()
	e.stopThreads()
	e.starting.Wait()
	e.memory.end()
	timer := time.AfterFunc(farewellTime, func() {
		e.main.expired.Store(true)
		e.main.T.Request(sched.Limit)
	})
	err := e.onMain(e.finish)
	timer.Stop()
	e.main.retire()
	e.host.Shut()
	return err
}

// stopThreads returns when only the main thread is left, and no call can begin.
func (e *Embedded) stopThreads() {
	e.interruptions.Add(1)
	for _, t := range e.runtime.Threads() {
		t.Request(sched.Limit)
	}
	for pause := 10 * time.Microsecond; e.launched.Load() > 0 || !e.seats.vacate(); pause = min(2*pause, time.Millisecond) {
		time.Sleep(pause)
	}
}

func (e *Embedded) finish(t *object.Thread) error {
	defer unwatchAll(t)
	atexit.Run(t)
	flushed := flushStreams(t)
	t.Runtime.Finalizing.Store(true)
	if !finalizeAll(t, flushed) {
		return errors.New("gorgon: the standard streams could not be flushed")
	}
	return nil
}
