package sched

import (
	"sync"
	"sync/atomic"
	"time"
)

// Latch is a lock as Python programs know it: any thread may free it, and a
// wait for it can time out or be interrupted. The zero Latch is free.
//
// Of the threads that wait, at most one, the scout, watches the latch; the
// others sleep in a queue. While there is a scout, Unlock wakes nobody. A scout
// that sees the latch taken in a tight loop leaves it alone for a while, since
// passing it between cores would cost more than the work that it guards.
type Latch struct {
	state   atomic.Uint32
	mu      sync.Mutex // guards waiters, and changes to latchQueued
	waiters Waiters
	Resource
}

const (
	latchHeld = 1 << iota
	latchQueued
	latchScouted
	// The remaining bits count acquisitions.
	latchTaken
)

const (
	// A scout looks at the latch this often, and this many times before it sleeps.
	scoutGlance  = 400 * time.Nanosecond
	scoutGlances = 12
	// So many acquisitions between two glances make a tight loop.
	tightLoop = 3
	scoutNap  = 50 * time.Microsecond
	// latchPatience is how long running threads may overtake a waiting one.
	latchPatience = time.Millisecond
)

// Held reports whether l is taken.
func (l *Latch) Held() bool { return l.state.Load()&latchHeld != 0 }

// TryLock takes l if it is free.
func (l *Latch) TryLock() bool {
	for {
		state := l.state.Load()
		if state&latchHeld != 0 {
			return false
		}
		if l.state.CompareAndSwap(state, state+latchTaken+latchHeld) {
			return true
		}
	}
}

// Lock waits for l. t holds it if the outcome is Done.
func (l *Latch) Lock(t *Thread, deadline time.Time) Outcome {
	if t.scheduler != nil {
		return l.lockScheduled(t, deadline)
	}
	t.waiter.overtakenAt, t.waiter.granted = time.Time{}, false
	for scouting := l.volunteer(); ; scouting = true {
		if scouting && l.scout(t) {
			l.state.And(^uint32(latchScouted))
			return Done
		}
		if outcome, again := l.sleep(t, scouting, deadline); !again {
			return outcome
		}
		if t.waiter.overtakenAt.IsZero() {
			t.waiter.overtakenAt = time.Now()
		}
	}
}

// lockScheduled keeps no queue, so that the Scheduler chooses who gets l.
func (l *Latch) lockScheduled(t *Thread, deadline time.Time) (outcome Outcome) {
	for outcome == Done && !l.TryLock() {
		outcome = t.AwaitScheduled(Wait{ForLock, l}, func() bool { return !l.Held() }, deadline)
	}
	return outcome
}

// volunteer makes the caller the scout, unless that would jump the queue.
func (l *Latch) volunteer() bool {
	state := l.state.Load()
	return state&(latchQueued|latchScouted) == 0 && l.state.CompareAndSwap(state, state|latchScouted)
}

// scout watches l for a short while, and reports whether it took it.
func (l *Latch) scout(t *Thread) bool {
	if t.gil != nil { // nobody can free it meanwhile
		return l.TryLock()
	}
	t.Block(Wait{ForLock, l})
	defer t.Unblock()
	start := time.Now()
	for glances := 0; glances < scoutGlances; {
		before, now := l.state.Load(), time.Since(start)
		for time.Since(start) < now+scoutGlance {
		}
		if (l.state.Load()-before)/latchTaken >= tightLoop && now < latchPatience {
			nap(scoutNap)
		} else if glances++; l.TryLock() {
			return true
		}
	}
	return false
}

// sleep queues t unless l is free. If t is woken to be the scout, again is true.
func (l *Latch) sleep(t *Thread, wasScout bool, deadline time.Time) (outcome Outcome, again bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.noteQueue()
	if wasScout {
		l.state.And(^uint32(latchScouted))
	}
	// From here on, Unlock needs mu or leaves the waking to a scout, so t cannot be missed.
	if l.state.Or(latchHeld|latchQueued)&latchHeld == 0 {
		return Done, false
	}
	outcome = l.waiters.wait(t, &l.mu, Wait{ForLock, l}, deadline, wasScout)
	return outcome, outcome == Done && !t.waiter.granted
}

// MustLock is Lock for a thread that cannot poll.
func (l *Latch) MustLock(t *Thread) {
	for l.Lock(t, Forever) != Done {
	}
	if t.Requested() {
		t.ring() // for the next wait, as this one may have taken its turn
	}
}

func (l *Latch) noteQueue() {
	if l.waiters.queue.Len() == 0 {
		l.state.And(^uint32(latchQueued))
	}
}

// Unlock frees l, and reports whether it was held.
func (l *Latch) Unlock() bool {
	for {
		state := l.state.Load()
		if state&latchHeld == 0 {
			return false
		}
		if state&(latchQueued|latchScouted) == latchQueued {
			if l.unlockAndWake(state) {
				return true
			}
		} else if l.state.CompareAndSwap(state, state&^latchHeld) {
			return true
		}
	}
}

// unlockAndWake reports false if l's state has changed.
func (l *Latch) unlockAndWake(state uint32) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiters.queue.Len() == 0 {
		l.noteQueue()
		return false
	}
	first := l.waiters.queue.Front().Value.(*waiter)
	starved := !first.overtakenAt.IsZero() && time.Since(first.overtakenAt) > latchPatience
	next := state&^latchHeld | latchScouted
	if starved {
		next = state + latchTaken
	}
	if !l.state.CompareAndSwap(state, next) {
		return false
	}
	first.granted = starved
	l.waiters.WakeOne()
	l.noteQueue()
	return true
}
