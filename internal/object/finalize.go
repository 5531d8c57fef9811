package object

import (
	"cmp"
	"maps"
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
	// watched maps the address of each object that awaits finalization to its
	// age. The addresses stay valid without keeping the objects alive: Go frees
	// none before its finalizer has run, and that removes the entry.
	watched map[uintptr]uint64
	births  uint64
}

// Enqueue has one of r's threads run job at a poll. Any goroutine may call it.
func (r *Runtime) Enqueue(job func(*Thread)) {
	q := &r.finalizers
	q.mu.Lock()
	q.jobs = append(q.jobs, job)
	first := len(q.jobs) == 1
	q.mu.Unlock()
	if first {
		for _, t := range r.Threads() {
			t.Request(sched.Finalize)
		}
	}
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
	// FinalizeAll leaves Go's finalizer in place, and setting a second is fatal.
	runtime.SetFinalizer(allocationOf(v), nil)
	runtime.SetFinalizer(allocationOf(v), func(base *byte) {
		if dead := (Value{unsafe.Add(unsafe.Pointer(base), prefix)}); q.forget(dead) {
			r.Enqueue(func(t *Thread) { Finalize(t, dead) })
		}
	})
}

// UnwatchLifetime undoes WatchLifetime, so that v is freed as soon as any other object.
func (t *Thread) UnwatchLifetime(v Value) {
	q := &t.Runtime.finalizers
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.watched[uintptr(v.p)] != 0 {
		delete(q.watched, uintptr(v.p))
		runtime.SetFinalizer(allocationOf(v), nil)
	}
}

// forget reports whether v was still to be finalized.
func (q *finalizerQueue) forget(v Value) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	_, found := q.watched[uintptr(v.p)]
	delete(q.watched, uintptr(v.p))
	return found
}

// watchedObjects returns the objects that await finalization, oldest first.
func (q *finalizerQueue) watchedObjects() []Value {
	q.mu.Lock()
	defer q.mu.Unlock()
	addresses := slices.SortedFunc(maps.Keys(q.watched), func(a, b uintptr) int { return cmp.Compare(q.watched[a], q.watched[b]) })
	objects := make([]Value, len(addresses))
	for i := range addresses {
		objects[i] = *(*Value)(unsafe.Pointer(&addresses[i]))
	}
	return objects
}

// FinalizeAll finalizes, oldest first, the watched objects that chosen accepts,
// whether or not they are reachable. It is for shutdown.
func FinalizeAll(t *Thread, chosen func(Value) bool) {
	t.RunFinalizers()
	q := &t.Runtime.finalizers
	for _, v := range q.watchedObjects() {
		if chosen(v) && q.forget(v) {
			Finalize(t, v)
		}
	}
	t.RunFinalizers()
}

// Finalize calls v's Finalize slot, and reports its error as unraisable.
func Finalize(t *Thread, v Value) {
	if finalize := v.Type().Slots().Finalize; finalize != nil {
		if err := finalize(t, v); err != nil {
			culprit := v.Type().Lookup(nameDel)
			Hooks.Unraisable(t, err, "Exception ignored while calling deallocator "+SafeRepr(t, culprit.OrNone()), Nil)
		}
	}
}

// IsFinalized reports whether v's __del__ has been called, or is about to be.
func IsFinalized(t *Thread, v Value) bool {
	q := &t.Runtime.finalizers
	watchable := v.Type().Slots().Finalize != nil && !v.Type().Has(WatchesItself)
	q.mu.Lock()
	defer q.mu.Unlock()
	return watchable && q.watched[uintptr(v.p)] == 0
}
