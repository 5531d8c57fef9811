package object

import (
	"math"
	"runtime"
	"sync"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ranksort"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// finalizerQueue carries work from Go's finalizers to Python threads. Its
// pointers to objects are untyped, so that a search for garbage doesn't follow them.
type finalizerQueue struct {
	mu   sync.Mutex
	jobs []func(*Thread)
	// dead holds the objects for which Go's finalizer has run.
	dead []unsafe.Pointer
	// claims counts the threads in RunFinalizersAfter.
	claims   int
	respite  respite
	throttle throttle
	// watched has the address of each object that awaits finalization. The addresses
	// stay valid without keeping the objects alive: Go frees none that is in young or
	// dead, or has a finalizer.
	watched addressMap[watch]
	births  uint64
	young   Nursery[unsafe.Pointer]
	// finalizers holds Go's finalizer for each size of prefix, in words.
	finalizers [prefixSize/int(wordSize) + 1]func(*byte)
}

// A watch is an object's age, counted from 1, above a bit for whether it has been given Go's finalizer.
type watch uint64

const armed watch = 1

func (w watch) age() uint64 { return uint64(w >> 1) }

// Enqueue has one of r's threads run job at a poll. Any goroutine may call it.
func (r *Runtime) Enqueue(job func(*Thread)) {
	r.finalizers.mu.Lock()
	r.finalizers.jobs = append(r.finalizers.jobs, job)
	r.announceWork()
}

// announceWork unlocks the queue, to which one job or object has been added.
func (r *Runtime) announceWork() {
	q := &r.finalizers
	unclaimed := len(q.jobs)+len(q.dead) == 1 && q.claims == 0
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
	q := &t.Runtime.finalizers
	q.throttle.busy.Add(1)
	defer func() {
		t.finalizing = false
		q.throttle.busy.Add(-1)
		q.throttle.worker.CompareAndSwap(&t.Thread, nil)
	}()
	for {
		q.mu.Lock()
		jobs, dead := q.jobs, q.dead
		q.jobs, q.dead = nil, nil
		q.mu.Unlock()
		if len(jobs)+len(dead) == 0 {
			return ran
		}
		for i, p := range dead {
			dead[i] = nil
			Value{p}.finalizeUnreachable(t)
		}
		for i, job := range jobs {
			jobs[i] = nil
			job(t)
		}
		ran += len(jobs) + len(dead)
	}
}

// allocationOf returns the start of the memory that holds v, which is what Go finalizes.
func allocationOf(v Value) *byte { return (*byte)(unsafe.Add(v.p, -v.Type().prefixSize())) }

// WatchLifetime has v's Finalize slot called once v is unreachable, however
// often it is asked. New does it for the instances of types that have the slot,
// unless they have the flag WatchesItself.
func (t *Thread) WatchLifetime(v Value) {
	q := &t.Runtime.finalizers
	q.mu.Lock()
	if q.watched.get(uintptr(v.p)) == 0 {
		q.births++
		q.watched.set(uintptr(v.p), watch(q.births<<1))
		q.young.Add(v.p, 0, t.Runtime.arm)
	}
	waiting := q.watched.size
	q.mu.Unlock()
	q.throttle.noteBirth(t, waiting)
}

// arm gives Go's finalizer to an object that leaves the nursery, if it still needs one.
func (r *Runtime) arm(p unsafe.Pointer) {
	q := &r.finalizers
	w := q.watched.get(uintptr(p))
	if w == 0 || w&armed != 0 {
		return
	}
	q.watched.set(uintptr(p), w|armed)
	prefix := Value{p}.Type().prefixSize()
	finalizer := &q.finalizers[prefix/int(wordSize)]
	if *finalizer == nil {
		*finalizer = func(base *byte) {
			r.died(unsafe.Add(unsafe.Pointer(base), prefix))
		}
	}
	runtime.SetFinalizer(allocationOf(Value{p}), *finalizer)
}

func (r *Runtime) died(p unsafe.Pointer) {
	q := &r.finalizers
	q.mu.Lock()
	q.dead = append(q.dead, p)
	r.announceWork()
}

func (r *Runtime) armAll() {
	r.finalizers.mu.Lock()
	defer r.finalizers.mu.Unlock()
	r.finalizers.young.Drain(r.arm)
}

// finalizeUnreachable follows Go's finalizer, before which Go has cleared its weak pointers to v.
func (v Value) finalizeUnreachable(t *Thread) {
	defer t.Pop(t.Hold(v))
	if !t.Runtime.finalizers.claimDead(v) {
		return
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
	finalize(t, v)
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
	w := q.watched.remove(uintptr(v.p))
	if w&armed != 0 {
		runtime.SetFinalizer(allocationOf(v), nil)
	}
	return w != 0
}

// claimDead is UnwatchLifetime for an object whose finalizer Go has run. It reports
// false if a search got there first, since when v may have come back to life.
func (q *finalizerQueue) claimDead(v Value) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if v.Type().StaticBase().Has(WatchesItself) { // it may have been watched and armed anew
		runtime.SetFinalizer(allocationOf(v), nil)
	}
	return q.watched.remove(uintptr(v.p)) != 0
}

// Watched returns the objects that await finalization, oldest first, among the first so many ever watched.
func (r *Runtime) Watched(first uint64) []Value {
	q := &r.finalizers
	q.mu.Lock()
	defer q.mu.Unlock()
	var entries []ranksort.Item
	for address, w := range q.watched.all {
		if age := w.age(); age <= first {
			entries = append(entries, ranksort.Item{Rank: age, Index: int(address)})
		}
	}
	ranksort.Sort(entries, make([]ranksort.Item, len(entries)), nil)
	objects := make([]Value, len(entries))
	for i := range entries {
		objects[i] = *(*Value)(unsafe.Pointer(&entries[i].Index))
	}
	return objects
}

// EverWatched returns how many objects have been watched so far.
func (r *Runtime) EverWatched() uint64 {
	r.finalizers.mu.Lock()
	defer r.finalizers.mu.Unlock()
	return r.finalizers.births
}

// CountWatched returns how many objects await finalization.
func (r *Runtime) CountWatched() int {
	r.finalizers.mu.Lock()
	defer r.finalizers.mu.Unlock()
	return r.finalizers.watched.size
}

// IsWatched reports whether v awaits finalization.
func (r *Runtime) IsWatched(v Value) bool { return r.watches(uintptr(v.p)) }

func (r *Runtime) watches(address uintptr) bool {
	r.finalizers.mu.Lock()
	defer r.finalizers.mu.Unlock()
	return r.finalizers.watched.get(address) != 0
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
	if t.UnwatchLifetime(v) {
		finalize(t, v)
	}
}

func finalize(t *Thread, v Value) {
	if slot := v.Type().Slots().Finalize; slot != nil {
		t.Runtime.finalizers.throttle.noteDeath(t)
		if err := slot(t, v); err != nil {
			culprit := v.Type().Lookup(nameDel)
			Hooks.Unraisable(t, err, "Exception ignored while calling deallocator "+SafeRepr(t, culprit.OrNone()), Nil)
		}
	}
}
