package object

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// finalizerQueue carries work from Go's finalizers to Python threads.
type finalizerQueue struct {
	mu   sync.Mutex
	jobs []func(*Thread)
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
		for _, job := range jobs {
			job(t)
		}
		ran += len(jobs)
	}
}

// WatchLifetime has v's Finalize slot called once v is unreachable. It costs
// about 400 ns. New does it for the instances of types that have the slot,
// unless they have the flag WatchesItself.
func (t *Thread) WatchLifetime(v Value) {
	r, prefix := t.Runtime, v.Type().prefixSize()
	runtime.SetFinalizer((*byte)(unsafe.Add(v.p, -prefix)), func(base *byte) {
		dead := Value{unsafe.Add(unsafe.Pointer(base), prefix)}
		r.Enqueue(func(t *Thread) { Finalize(t, dead) })
	})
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
