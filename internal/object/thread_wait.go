package object

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// Persist repeats a wait, polling whenever it is interrupted, and reports
// whether it ended before its deadline. An error comes from a signal handler.
func (t *Thread) Persist(wait func() sched.Outcome) (bool, error) {
	for {
		if outcome := wait(); outcome != sched.Interrupted {
			return outcome == sched.Done, nil
		}
		if err := t.Poll(); err != nil {
			return false, err
		}
	}
}

// firstStall is how long a wait for another thread lasts before it counts as stalled.
const firstStall = 50 * time.Millisecond

// WaitForThreads is Persist for what another thread must do. That may be left to
// a finalizer, so it looks for garbage, ever more rarely, while nothing happens.
func (t *Thread) WaitForThreads(deadline time.Time, wait func(until time.Time) sched.Outcome) (bool, error) {
	defer t.EndEpisode(t.BeginEpisode(deadline))
	for patience := firstStall; ; patience *= 4 {
		until, searches := t.After(patience), t.Runtime.stallSearches.Load()
		last := !deadline.IsZero() && !deadline.After(until)
		if last {
			until = deadline
		}
		if done, err := t.Persist(func() sched.Outcome { return wait(until) }); done || last || err != nil {
			return done, err
		}
		// One search serves all that were waiting when it began.
		if searching := &t.Runtime.stallSearch; t.Runtime.stallSearches.Load() == searches && searching.TryLock() {
			t.Runtime.stallSearches.Add(1)
			t.shieldFromSignals(func() { Hooks.Stalled(t) })
			searching.Unlock()
		}
	}
}

// LockLatch takes l, unless the deadline passes or a signal handler raises.
func (t *Thread) LockLatch(l *sched.Latch, deadline time.Time) (bool, error) {
	if l.TryLock() {
		return true, nil
	}
	return t.WaitForThreads(deadline, func(until time.Time) sched.Outcome { return l.Lock(&t.Thread, until) })
}

// Sleep waits for d, unless a signal handler raises.
func (t *Thread) Sleep(d time.Duration) error {
	deadline := t.Now().Add(d)
	_, err := t.Persist(func() sched.Outcome { return t.SleepUntil(deadline) })
	return err
}

// ReentrantLock is a latch that its owner may take again. The zero value is free.
type ReentrantLock struct {
	latch sched.Latch // its holder is the owner
	depth Word
}

// Lock takes l, unless the deadline passes or a signal handler raises.
func (l *ReentrantLock) Lock(t *Thread, deadline time.Time) (bool, error) {
	if l.TryLock(t) {
		return true, nil
	}
	locked, err := t.LockLatch(&l.latch, deadline)
	if locked {
		l.Adopt(int(t.Ident), 1)
	}
	return locked, err
}

// MustLock takes l, and leaves signals for later.
func (l *ReentrantLock) MustLock(t *Thread) {
	if !l.TryLock(t) {
		l.latch.MustLock(&t.Thread)
		l.Adopt(int(t.Ident), 1)
	}
}

// TryLock takes l if that needs no wait.
func (l *ReentrantLock) TryLock(t *Thread) bool {
	switch {
	case l.OwnedBy(t):
		l.depth.Store(l.depth.Load() + 1)
	case l.latch.TryLock():
		l.Adopt(int(t.Ident), 1)
	default:
		return false
	}
	return true
}

// Unlock undoes one Lock, and reports whether t owned l.
func (l *ReentrantLock) Unlock(t *Thread) bool {
	if !l.OwnedBy(t) {
		return false
	}
	depth := l.depth.Load() - 1
	if depth > 0 {
		l.depth.Store(depth)
	} else {
		l.Abandon()
	}
	return true
}

// Abandon frees l, whoever owns it and however often.
func (l *ReentrantLock) Abandon() {
	l.Adopt(0, 0)
	l.latch.Unlock()
}

// Adopt sets what State returns. The caller has taken l.
func (l *ReentrantLock) Adopt(owner, depth int) {
	l.latch.SetHolder(uint64(owner))
	l.depth.Store(depth)
}

// State returns the owner's Ident and how often it has taken l, or zeros.
func (l *ReentrantLock) State() (owner, depth int) { return int(l.latch.Holder()), l.depth.Load() }

// OwnedBy reports whether t holds l.
func (l *ReentrantLock) OwnedBy(t *Thread) bool { return l.latch.Holder() == t.Ident }

// Resource returns what diagnostics know l by.
func (l *ReentrantLock) Resource() *sched.Resource { return &l.latch.Resource }
