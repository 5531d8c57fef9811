package object

import (
	"sync"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// Runtime is one Python interpreter. All mutable Python state hangs off it.
type Runtime struct {
	Host host.Host
	// Config holds the settings that the runtime started with, such as sys.flags.
	Config *config.Config
	// Builtins, Sys and Modules are the dicts of builtins and sys, and sys.modules.
	Builtins, Sys, Modules *Dict
	// RecursionLimit is the most Python frames that a thread may have. vm.SetRecursionLimit changes it.
	RecursionLimit atomic.Int64
	// MaxStrDigits is the limit on converting ints to and from text, or 0.
	MaxStrDigits Word
	// GIL is nil unless the settings ask for one.
	GIL *sched.GIL
	// SwitchInterval is sys.getswitchinterval, as a time.Duration.
	SwitchInterval Word
	// Main is the thread that started the runtime, and handles its signals.
	Main *Thread
	// Finalizing is set once only the main thread may run, as the runtime shuts down.
	Finalizing atomic.Bool
	// Embedded says that a Go program calls the runtime, and may stop any of its threads.
	Embedded bool
	// MaxAlloc is the constant of that name, or the runtime's memory limit if that is lower.
	MaxAlloc int
	// Launch gives a thread that Python code starts its goroutine. If it fails, run is not called.
	Launch func(t *Thread, run func()) error

	states     []atomic.Value
	subclasses map[*Type]*subclassList // of static types; guarded by typeMu
	finalizers finalizerQueue

	stopping      sched.Mutex   // held during StopWorld
	stallSearch   sched.Mutex   // held during Hooks.Stalled
	stallSearches atomic.Uint64 // how many have begun

	mu      sync.Mutex
	threads []*Thread
}

// NewRuntime returns a runtime with no modules and no threads.
func NewRuntime(h host.Host) *Runtime {
	r := &Runtime{
		Host:           h,
		Config:         config.Default(),
		Builtins:       NewSharedDict(),
		Sys:            NewSharedDict(),
		Modules:        NewSharedDict(),
		SwitchInterval: WordOf(int(sched.DefaultSwitchInterval)),
		MaxStrDigits:   WordOf(config.DefaultIntMaxStrDigits),
		MaxAlloc:       MaxAlloc,
		Launch:         launch,
		states:         make([]atomic.Value, perRuntimeKeys),
		subclasses:     map[*Type]*subclassList{},
	}
	r.RecursionLimit.Store(1000)
	return r
}

// PerRuntime is a key for a T that each runtime has one of, zero at first.
// Modules keep their state in one. All of the runtime's threads share the T.
type PerRuntime[T any] struct{ index int }

var perRuntimeKeys int

// NewPerRuntime makes a key. Call it only to initialize a package variable.
func NewPerRuntime[T any]() PerRuntime[T] {
	perRuntimeKeys++
	return PerRuntime[T]{perRuntimeKeys - 1}
}

// Get returns the T of t's runtime.
func (k PerRuntime[T]) Get(t *Thread) *T { return k.Of(t.Runtime) }

// Of returns r's T.
func (k PerRuntime[T]) Of(r *Runtime) *T {
	state := &r.states[k.index]
	if state.Load() == nil {
		state.CompareAndSwap(nil, new(T))
	}
	return state.Load().(*T)
}
