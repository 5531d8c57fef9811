package sched

import (
	"sync"
	"sync/atomic"
	"time"
)

// Latch is a lock as Python programs know it: any thread may free it, and a
// wait for it can time out or be interrupted. The zero Latch is free.
type Latch struct {
	state   atomic.Uint32
	mu      sync.Mutex // guards waiters, and changes to latchQueued
	waiters Waiters
}

const (
	latchHeld = 1 << iota
	latchQueued
)

const (
	// latchSpins is how long a thread watches a held latch before it sleeps.
	latchSpins = 300
	// A running thread may overtake a woken one, which keeps a busy latch fast,
	// until the woken one has waited this long.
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
		if l.state.CompareAndSwap(state, state|latchHeld) {
			return true
		}
	}
}

// Lock waits for l. t holds it if the outcome is Done.
func (l *Latch) Lock(t *Thread, deadline time.Time) Outcome {
	for range latchSpins {
		if l.TryLock() {
			return Done
		}
	}
	t.waiter.since, t.waiter.granted = time.Now(), false
	l.mu.Lock()
	defer l.mu.Unlock()
	defer l.noteQueue()
	for {
		// Once latchQueued is set, Unlock needs mu, so it cannot miss this thread.
		if l.state.Or(latchHeld|latchQueued)&latchHeld == 0 {
			return Done
		}
		if outcome := l.waiters.Wait(t, &l.mu, Wait{ForLock, l}, deadline); outcome != Done || t.waiter.granted {
			return outcome
		}
	}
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
	return l.state.CompareAndSwap(latchHeld, 0) || l.unlockAndWake()
}

func (l *Latch) unlockAndWake() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	first := l.waiters.queue.Front()
	if first != nil && l.Held() && time.Since(first.Value.(*waiter).since) > latchPatience {
		first.Value.(*waiter).granted = true
	} else if l.state.And(^uint32(latchHeld))&latchHeld == 0 {
		return false
	}
	l.waiters.WakeOne()
	l.noteQueue()
	return true
}
