package diag

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/diag/race"
	"github.com/gorgon-py/gorgon/internal/diag/timeline"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A watcher passes one thread's events to the tools that are on.
type watcher struct {
	*Session
	t     *object.Thread
	lane  *timeline.Lane
	clock *race.Thread
	end   race.Gate
}

// lockNote is the Note of a lock or queue. That of a thread's end is a *race.Gate.
type lockNote struct {
	observe.Lock
	gate race.Gate
	mail *race.Mailbox // of a queue
}

// watch takes t, which parent is starting to run job. parent is nil for the main thread.
func (s *Session) watch(t *object.Thread, parent *watcher, job object.Value) *watcher {
	if parent == nil {
		parent = new(watcher)
	}
	w, who := &watcher{Session: s, t: t}, s.Track(t, parent.t, int(s.started.Add(1)-1), job)
	if s.timeline != nil {
		w.lane = s.timeline.NewLane(t, who)
	}
	if s.races != nil {
		w.clock = s.races.NewThread(t, who, parent.clock)
	}
	if s.scheduler != nil {
		s.scheduler.Add(t, who)
	}
	t.Watcher = w
	return w
}

func (w *watcher) Starting(child *sched.Thread, end *sched.Resource, job any) {
	// A Thread begins with the scheduler's.
	end.Note = &w.watch((*object.Thread)(unsafe.Pointer(child)), w, job.(object.Value)).end
}

func (w *watcher) Ending() {
	if w.lane != nil {
		w.lane.End()
	}
	if w.clock != nil {
		w.clock.End(&w.end)
	}
	w.Forget(w.t)
}

func (w *watcher) Blocking(wait sched.Wait) {
	if w.lane != nil {
		w.lane.Blocking(wait)
	}
}

func (w *watcher) Waking() {
	if w.lane != nil {
		w.lane.Waking()
	}
}

func (w *watcher) Running() {
	if w.lane != nil {
		w.lane.Running()
	}
}

func (w *watcher) Handling(signal int) {
	if w.lane != nil {
		w.lane.Signal(signal)
	}
}

func (w *watcher) Made(r *sched.Resource, kind string) {
	note := new(lockNote)
	w.Describe(&note.Lock, w.t, kind)
	if r.Note = note; kind == "SimpleQueue" {
		note.mail = new(race.Mailbox)
	}
}

func (w *watcher) Approaching() {
	if w.scheduler == nil {
		return
	}
	var at observe.Place
	if f := vm.Caller(w.t, 0); f != nil && !w.InLibrary(f.Code()) {
		at = observe.Place{Code: f.Code(), Offset: f.Lasti()}
	}
	w.step(at)
}

// step takes none in a finalizer, which runs when Go's collector pleases.
func (w *watcher) step(at observe.Place) {
	if !w.t.InFinalizer() {
		w.scheduler.Step(w.t, at)
	}
}

func (w *watcher) Acquired(r *sched.Resource, how sched.Claim) {
	switch note := r.Note.(type) {
	case *race.Gate:
		if w.clock != nil {
			w.clock.Join(note)
		}
	case *lockNote:
		switch {
		case w.clock == nil:
		case note.mail != nil:
			w.clock.Receive(note.mail)
		case !note.Private:
			w.clock.Acquire(&note.gate)
		}
		if w.deadlocks != nil && !note.Signal {
			place := w.Where(w.t).Place
			note.Claim.Store(uint32(how))
			note.Taken.Store(&place)
		}
	}
}

func (w *watcher) Releasing(r *sched.Resource) {
	if w.scheduler != nil {
		w.scheduler.Stir()
	}
	note, ok := r.Note.(*lockNote)
	if !ok {
		return
	}
	switch {
	case w.clock == nil:
	case note.mail != nil:
		w.clock.Send(note.mail)
	case !note.Private:
		w.clock.Release(&note.gate)
	}
	if holder := r.Holder(); w.deadlocks != nil && holder == w.t.Ident {
		note.Returned.Store(true)
	} else if w.deadlocks != nil && holder != 0 {
		note.Passed.Store(true)
	}
}

func handleProbe(t *object.Thread, a *vm.Access) {
	w, watched := t.Watcher.(*watcher)
	if !watched {
		return
	}
	if w.scheduler != nil && !a.Only {
		w.step(observe.Place{Code: a.Code, Offset: a.Offset})
	}
	// Which thread a finalizer runs on is no choice of the program's.
	if w.clock != nil && !t.InFinalizer() {
		w.clock.Access(a)
	}
}
