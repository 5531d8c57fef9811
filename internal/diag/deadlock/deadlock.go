// Package deadlock finds the threads that will wait for ever.
package deadlock

import (
	"fmt"
	"slices"
	"time"

	"github.com/gorgon-py/gorgon/internal/diag/observe"
	"github.com/gorgon-py/gorgon/internal/modules/signal"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

const (
	// Interval is how often Scan should be called.
	Interval = 50 * time.Millisecond
	// grace leaves time for the finalizers that a stalled wait runs, which may free a lock.
	grace = 500 * time.Millisecond
)

// A Detector watches one program. Only one goroutine at a time may use it.
type Detector struct {
	*observe.Program
	waits map[uint64]wait // by Ident
}

// New returns a detector for p.
func New(p *observe.Program) *Detector { return &Detector{Program: p} }

// A wait is a thread's episode with no deadline.
type wait struct {
	sched.Wait
	serial uint64
	since  time.Duration
	holder uint64
}

// Scan returns the threads that are deadlocked at the time now, or nil.
func (d *Detector) Scan(now time.Duration) []*object.Thread {
	threads := d.Threads()
	stuck := d.longWaits(threads, now)
	if len(stuck) == 0 {
		return nil
	}
	if len(stuck) < len(threads) || len(d.Threads()) > len(threads) || signal.HasOwnHandlers(d.Runtime) {
		d.keepHopeless(stuck)
	}
	// If none has moved since its holder was read, all of it was true at one moment.
	threads = slices.DeleteFunc(threads, func(t *object.Thread) bool { return stuck[t.Ident].serial == 0 })
	for _, t := range threads {
		if _, e, _ := t.Waiting(); e.Serial != stuck[t.Ident].serial {
			return nil
		}
	}
	return threads
}

// longWaits notes each endless wait, and returns those that have outlasted the grace and cannot end yet.
func (d *Detector) longWaits(threads []*object.Thread, now time.Duration) map[uint64]wait {
	current, long := map[uint64]wait{}, map[uint64]wait{}
	for _, t := range threads {
		w, e, blocked := t.Waiting()
		known := d.waits[t.Ident]
		endless := blocked && e.Endless && w.Resource() != nil
		if endless && known.serial != e.Serial {
			known = wait{Wait: w, serial: e.Serial, since: now}
		}
		if current[t.Ident] = known; endless && now-known.since >= grace {
			long[t.Ident] = known
		}
	}
	d.waits = current
	for ident, w := range long {
		w.holder = w.Resource().Holder()
		if long[ident] = w; w.isOver() {
			delete(long, ident)
		}
	}
	return long
}

// isOver reports whether the thread has only to wake.
func (w wait) isOver() bool {
	if queue, ok := w.On.(interface{ Len() int }); ok {
		return queue.Len() > 0
	}
	return w.holder == 0
}

// keepHopeless drops each wait that a thread outside stuck might end.
func (d *Detector) keepHopeless(stuck map[uint64]wait) {
	for before := 0; before != len(stuck); {
		before = len(stuck)
		for ident, w := range stuck {
			if !d.isHopeless(ident, w, stuck) {
				delete(stuck, ident)
			}
		}
	}
}

func (d *Detector) isHopeless(waiter uint64, w wait, stuck map[uint64]wait) bool {
	next, holderIsStuck := stuck[w.holder]
	l := observe.LockOf(w.Resource())
	switch {
	case l == nil: // a thread, or a lock of the runtime's
		return holderIsStuck
	case l.Signal:
		return false
	case sched.Claim(l.Claim.Load()) == sched.Firm, l.Returned.Load() && !l.Passed.Load():
		return holderIsStuck || d.Tracked(w.holder) == nil
	}
	// Any thread may free a Lock, and this one may be a signal, unless it is part of a ring of locks.
	return !l.Passed.Load() && holderIsStuck && w.holder != waiter && next.Kind == sched.ForLock
}

// Report returns the text about threads that Scan has returned.
func (d *Detector) Report(threads []*object.Thread) string {
	subject := fmt.Sprintf("%d threads wait", len(threads))
	if len(threads) == 1 {
		subject = "1 thread waits"
	}
	return "gorgon: deadlock: " + subject + " for ever\n" + d.View(threads, time.Minute)
}
