package object

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// finalizerQueue carries work from Go's finalizers to Python threads.
type finalizerQueue struct {
	mu   sync.Mutex
	jobs []func(*Thread)
	// claims counts the threads in RunFinalizersAfter.
	claims int
	// watched maps the address of each object that awaits finalization to its
	// age. The addresses stay valid without keeping the objects alive: Go frees
	// none before the job that its finalizer queues has removed the entry.
	watched map[uintptr]uint64
	births  uint64
}

// Enqueue has one of r's threads run job at a poll. Any goroutine may call it.
func (r *Runtime) Enqueue(job func(*Thread)) {
	q := &r.finalizers
	q.mu.Lock()
	q.jobs = append(q.jobs, job)
	unclaimed := len(q.jobs) == 1 && q.claims == 0
	q.mu.Unlock()
	if unclaimed {
		r.RequestAny(sched.Finalize)
	}
}

// RunFinalizersAfter is RunFinalizers after a call of collect, during which no other
// thread is asked to run jobs. So the caller learns how many there were, and that they are done.
func (t *Thread) RunFinalizersAfter(collect func()) (ran int) {
	q := &t.Runtime.finalizers
	claim := func(change int) {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.claims += change
	}
	claim(1)
	collect()
	claim(-1)
	return t.RunFinalizers()
}

// RunFinalizers runs the queued jobs, and returns how many there were.
func (t *Thread) RunFinalizers() (ran int) {
	if t.finalizing {
		return 0
	}
	t.finalizing = true
	defer func() { t.finalizing = false }()
	for q := &t.Runtime.finalizers; ; {
		q.mu.Lock()
		jobs := q.jobs
		q.jobs = nil
		q.mu.Unlock()
		if len(jobs) == 0 {
			return ran
		}
		for i, job := range jobs {
			jobs[i] = nil
			job(t)
		}
		ran += len(jobs)
	}
}

// allocationOf returns the start of the memory that holds v, which is what Go finalizes.
func allocationOf(v Value) *byte { return (*byte)(unsafe.Add(v.p, -v.Type().prefixSize())) }

// WatchLifetime has v's Finalize slot called once v is unreachable, however
// often it is asked. It costs about 400 ns. New does it for the instances of
// types that have the slot, unless they have the flag WatchesItself.
func (t *Thread) WatchLifetime(v Value) {
	r, prefix := t.Runtime, v.Type().prefixSize()
	q := &r.finalizers
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.watched[uintptr(v.p)] != 0 {
		return
	}
	if q.watched == nil {
		q.watched = map[uintptr]uint64{}
	}
	q.births++
	q.watched[uintptr(v.p)] = q.births
	runtime.SetFinalizer(allocationOf(v), func(base *byte) {
		r.Enqueue(Value{unsafe.Add(unsafe.Pointer(base), prefix)}.finalizeUnreachable)
	})
}

// finalizeUnreachable follows Go's finalizer, before which Go has cleared its weak pointers to v.
func (v Value) finalizeUnreachable(t *Thread) {
	if !t.Runtime.IsWatched(v) {
		return // a search got there first, and v may be alive again
	}
	var refs []*WeakRef
	if v.Type().Has(WeakRefable) {
		refs = ClearWeakRefs(t, v)
	}
	held := t.Push(len(refs))
	defer t.Pop(held)
	for i, r := range refs {
		held[i] = r.Value()
	}
	FinalizeOnce(t, v)
	for _, r := range refs {
		r.CallBack(t)
	}
}

// UnwatchLifetime undoes WatchLifetime, so that v is freed as soon as any other
// object. It reports whether v was watched.
func (t *Thread) UnwatchLifetime(v Value) bool {
	q := &t.Runtime.finalizers
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.watched[uintptr(v.p)] == 0 {
		return false
	}
	delete(q.watched, uintptr(v.p))
	runtime.SetFinalizer(allocationOf(v), nil)
	return true
}

// Watched returns the objects that await finalization, oldest first, among the first so many ever watched.
func (r *Runtime) Watched(first uint64) []Value {
	q := &r.finalizers
	q.mu.Lock()
	defer q.mu.Unlock()
	type entry struct {
		v   Value
		age uint64
	}
	var entries []entry
	for address, age := range q.watched {
		if age <= first {
			entries = append(entries, entry{*(*Value)(unsafe.Pointer(&address)), age})
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.age, b.age) })
	objects := make([]Value, len(entries))
	for i, e := range entries {
		objects[i] = e.v
	}
	return objects
}

// EverWatched returns how many objects have been watched so far.
func (r *Runtime) EverWatched() uint64 {
	r.finalizers.mu.Lock()
	defer r.finalizers.mu.Unlock()
	return r.finalizers.births
}

// IsWatched reports whether v awaits finalization.
func (r *Runtime) IsWatched(v Value) bool {
	r.finalizers.mu.Lock()
	defer r.finalizers.mu.Unlock()
	return r.finalizers.watched[uintptr(v.p)] != 0
}

// FinalizeAll finalizes, oldest first, the watched objects that chosen accepts,
// whether or not they are reachable. It is for shutdown.
func FinalizeAll(t *Thread, chosen func(Value) bool) {
	t.ReleaseHeld()
	t.RunFinalizers()
	for _, v := range t.Runtime.Watched(math.MaxUint64) {
		if chosen(v) {
			FinalizeOnce(t, v)
		}
	}
	t.RunFinalizers()
}

// FinalizeOnce calls the Finalize slot of a watched object, unless that has been
// done, and reports its error as unraisable.
func FinalizeOnce(t *Thread, v Value) {
	defer t.Pop(t.Hold(v))
	due := t.UnwatchLifetime(v)
	if finalize := v.Type().Slots().Finalize; due && finalize != nil {
		if err := finalize(t, v); err != nil {
			culprit := v.Type().Lookup(nameDel)
			Hooks.Unraisable(t, err, "Exception ignored while calling deallocator "+SafeRepr(t, culprit.OrNone()), Nil)
		}
	}
}
