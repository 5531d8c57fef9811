package object

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// Thread is a Python thread. Every function that can run Python code or write
// to a shared object takes the calling thread. vm.NewThread makes one.
type Thread struct {
	sched.Thread
	Stack
	Runtime *Runtime
	// Ident is what threading.get_ident returns.
	Ident uint64
	// AsyncGenFirstIter and AsyncGenFinalizer are sys.set_asyncgen_hooks's, or Nil.
	AsyncGenFirstIter, AsyncGenFinalizer Value
	// CoroutineOriginDepth is how many frames a new coroutine's cr_origin records.
	CoroutineOriginDepth int
	// SignalMask is the set of signals that the thread blocks.
	SignalMask Word
	// TraceFunc and ProfileFunc are sys.settrace's and sys.setprofile's, or Nil.
	TraceFunc, ProfileFunc Field

	// SkipsHandlers makes every exception unwind to Go, for a thread that would not stop.
	SkipsHandlers bool
	// Caller is the state of an embedding program's call, which a search for values must not follow.
	Caller unsafe.Pointer

	nesting    int
	inRepr     []Value
	batches    []*[]Value // that it is filling, where a search for garbage sees them
	finalizing bool
	owesPause  bool // see throttle
	shield     signalShield
	locals     []any
}

// Poll answers what other threads and signals have asked of t, and may run
// Python code. Loops that can run long call it, holding no Lock.
func (t *Thread) Poll() error {
	if t.Requested() {
		return t.serve()
	}
	return nil
}

// SwitchPoint is the interpreter's Poll. Unlike a built-in, it may lose the GIL there.
func (t *Thread) SwitchPoint() error {
	if t.Requested() {
		t.Settle()
		t.Yield()
		return t.serve()
	}
	return nil
}

func (t *Thread) serve() error {
	requests := t.Serve()
	if requests&sched.Finalize != 0 {
		t.shieldFromSignals(t.OfferToFinalize)
	}
	if requests&sched.Signal != 0 && t.shield.holdsBack(t) {
		requests &^= sched.Signal
	}
	if requests &^= sched.Finalize; requests != 0 {
		return Hooks.Interrupt(t, requests)
	}
	return nil
}

// OfferToFinalize is RunFinalizers, except during a respite. A thread that must stop
// would cut the finalizers short, and so leaves them to another thread or a later call.
func (t *Thread) OfferToFinalize() {
	if t.Caller != nil && Hooks.Stopping(t) {
		t.Runtime.RequestAny(sched.Finalize)
	} else if !t.Runtime.postponesFinalizers() {
		t.RunFinalizers()
		t.Runtime.finalizers.throttle.pause(t)
	}
}

// maxNesting bounds recursion in Go, whose stack overflow is fatal.
const maxNesting = 20_000

// Enter counts one level of recursion in Go. Leave must follow if it succeeds.
// where ends the error message, as in " in comparison".
func (t *Thread) Enter(where string) error {
	// The first word is what Requested reads. Calling that would keep Enter from being inlined.
	if t.nesting++; t.nesting > maxNesting || atomic.LoadUint32((*uint32)(unsafe.Pointer(t))) != 0 {
		return t.refuseEntry(where)
	}
	return nil
}

var _ [0]byte = [sched.RequestsOffset]byte{}

// refuseEntry checks for a stop, since recursion over shared parts can take exponential time.
func (t *Thread) refuseEntry(where string) error {
	err := t.CheckStop()
	if err == nil && t.nesting > maxNesting {
		err = tooDeep(where)
	}
	if err != nil {
		t.nesting--
	}
	return err
}

func tooDeep(where string) error {
	return RecursionError.Errorf("maximum recursion depth exceeded%s", where)
}

// InFinalizer reports whether t is running queued finalizers.
func (t *Thread) InFinalizer() bool { return t.finalizing }

// Leave undoes Enter.
func (t *Thread) Leave() { t.nesting-- }

// EnterRepr reports false if t is already inside v's repr. Otherwise LeaveRepr must follow.
func (t *Thread) EnterRepr(v Value) bool {
	if slices.Contains(t.inRepr, v) {
		return false
	}
	t.inRepr = append(t.inRepr, v)
	return true
}

// LeaveRepr undoes the latest EnterRepr.
func (t *Thread) LeaveRepr() {
	t.inRepr = slices.Delete(t.inRepr, len(t.inRepr)-1, len(t.inRepr))
}

// PerThread is a key for a T that each thread has one of, zero at first.
type PerThread[T any] struct{ index int }

var perThreadKeys int

// NewPerThread makes a key. Call it only to initialize a package variable.
func NewPerThread[T any]() PerThread[T] {
	perThreadKeys++
	return PerThread[T]{perThreadKeys - 1}
}

// Get returns t's T.
func (k PerThread[T]) Get(t *Thread) *T {
	if t.locals == nil {
		t.locals = make([]any, perThreadKeys)
	}
	if t.locals[k.index] == nil {
		t.locals[k.index] = new(T)
	}
	return t.locals[k.index].(*T)
}
