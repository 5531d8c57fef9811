// Package lifetime finds the garbage that Go's collector is too slow to report,
// or never does: cycles and chains of objects that have finalizers. It follows
// Python's references from the roots, runs finalizers and clears weak references.
// Go alone frees memory. docs/lifetime.md explains the whole.
package lifetime

import (
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
	"weak"

	"github.com/gorgon-py/gorgon/internal/object"
)

type state struct {
	// The time that may go to searches after `del`, and after Go's collections.
	prompt, background budget
	streaks            streaks
	backlog            backlog
	manual             atomic.Bool
	lastReached        atomic.Int64 // the size of the last marking
	collectors         atomic.Int32 // the threads that are in Collect
	// Counts of the objects ever watched: at Go's last collection, and of those that the last background search covered.
	old, searched atomic.Uint64
}

var states = object.NewPerRuntime[state]()

// VM is what package vm, which sets it, knows about a thread besides its frames.
var VM struct {
	// Place identifies the instruction that t is running. It is 0 in the standard library, which relies on no prompt finalizer.
	Place func(t *object.Thread) uintptr
	// WatchGenerators has the unfinished generators that wait in nurseries watched.
	WatchGenerators func(t *object.Thread)
	// HasYoungGenerators reports whether there may be any. Any goroutine may call it.
	HasYoungGenerators func(r *object.Runtime) bool
	// AwaitsFinalizer reports whether v is a generator that is watched, or will be.
	AwaitsFinalizer func(v object.Value) bool
}

// Start begins a runtime's time budgets, and its background search for cycles.
func Start(r *object.Runtime) {
	s := states.Of(r)
	s.prompt.Begin(100*time.Millisecond, 50)
	s.background.Begin(0, 300) // these find the caches cold, and take about three times their estimates
	r.LimitWatched(spareObjects)
	afterNextCollection(weak.Make(r))
}

func afterNextCollection(r weak.Pointer[object.Runtime]) {
	runtime.AddCleanup(new(*byte), afterCollection, r)
}

// afterCollection asks for a search if objects with finalizers have outlived a
// whole one of Go's collections since the last: they may be in dead cycles.
func afterCollection(pointer weak.Pointer[object.Runtime]) {
	r := pointer.Value()
	if r == nil {
		return
	}
	afterNextCollection(pointer)
	s := states.Of(r)
	if s.collectors.Load() == 0 { // reading a weak pointer during their collection would keep its object alive
		r.AfterGoCollection()
		if VM.HasYoungGenerators(r) {
			r.Enqueue(VM.WatchGenerators)
		}
		s.backlog.check(r)
	}
	survivors := s.old.Swap(r.EverWatched())
	if survivors == s.searched.Load() || s.manual.Load() || s.collectors.Load() > 0 || !s.background.suffices() {
		return
	}
	r.Enqueue(func(t *object.Thread) {
		t.ReleaseHeld()
		if _, complete := settle(t, search{suspects: r.Watched(survivors), cycles: true, budget: &s.background}); complete {
			s.searched.Store(survivors)
		}
	})
}

// Automatic reports whether cycles are finalized without a call of Collect.
func Automatic(t *object.Thread) bool { return !states.Get(t).manual.Load() }

// SetAutomatic is gc.enable and gc.disable. Programs call those around steps that no finalizer may interrupt.
// Others never enable it again, and still count on the finalizers that reference counts would run.
func SetAutomatic(t *object.Thread, on bool) {
	if wasManual := states.Get(t).manual.Swap(!on); on {
		t.Runtime.EndRespite()
	} else if !wasManual {
		t.Runtime.StartRespite(time.Second)
	}
}

// maxRounds ends a collection whose finalizers keep making garbage that has finalizers.
const maxRounds = 100

// FinalizeGarbage is the part of Collect that needs none of Go's collections,
// and so is much quicker. It does nothing if the search has to give up.
func FinalizeGarbage(t *object.Thread) (found int) {
	found, _ = finalizeGarbage(t)
	return found
}

func finalizeGarbage(t *object.Thread) (found int, complete bool) {
	t.ReleaseHeld()
	t.RunFinalizers()
	return settle(t, search{suspects: everythingObserved(t), cycles: true})
}

// Collect finalizes all garbage, clears the weak references to it and frees its
// memory. It returns roughly how many of the objects had either.
func Collect(t *object.Thread) (found int) {
	s := states.Get(t)
	s.collectors.Add(1)
	defer s.collectors.Add(-1)
	for range maxRounds {
		if dead := FinalizeGarbage(t); dead > 0 {
			found += dead + FinalizeGarbage(t) // their finalizers may have dropped more
		}
		ran := runGoCollector(t)
		if found += ran; ran == 0 {
			break
		}
	}
	return found
}

// Dropped follows `del` of a variable that held v. If that was the last
// reference and somebody can tell, v is finalized now, time permitting.
func Dropped(t *object.Thread, v object.Value) {
	if v.IsNil() || !v.IsObject() {
		return
	}
	typ := v.Type()
	observed := typ.Slots().Finalize != nil && (VM.AwaitsFinalizer(v) || t.Runtime.IsWatched(v)) ||
		typ.Has(object.WeaklyReferenced) && object.HasWeakRefs(t, v)
	if !observed || !states.Get(t).prompt.suffices() {
		return
	}
	s, place := states.Get(t), VM.Place(t)
	if place != 0 && s.streaks.allows(place) {
		if found, _ := settle(t, search{suspects: []object.Value{v}, budget: &s.prompt}); found > 0 {
			s.streaks.end(place)
		}
	}
}

// Stalled is for a thread that has long been waiting for another. What it waits
// for may be the work of a finalizer, such as a dropped generator's finally block.
func Stalled(t *object.Thread) {
	s := states.Get(t)
	budget := &s.prompt
	// Waiting for a thread that computes is normal, and a search would stop it.
	if slices.ContainsFunc(t.Runtime.Threads(), func(other *object.Thread) bool { return other != t && !other.Idle() }) {
		budget = &s.background
	}
	if budget.suffices() {
		settle(t, search{stalled: true, cycles: !s.manual.Load(), budget: budget})
	}
}

// everythingObserved returns the objects whose death runs code or clears a weak reference.
func everythingObserved(t *object.Thread) []object.Value {
	observed := t.Runtime.Watched(math.MaxUint64)
	object.EachWeakRef(t, func(_ *object.WeakRef, referent object.Value) { observed = append(observed, referent) })
	return observed
}
