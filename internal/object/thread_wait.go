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

// LockLatch takes l, unless the deadline passes or a signal handler raises.
func (t *Thread) LockLatch(l *sched.Latch, deadline time.Time) (bool, error) {
	if l.TryLock() {
		return true, nil
	}
	return t.Persist(func() sched.Outcome { return l.Lock(&t.Thread, deadline) })
}

// Sleep waits for d, unless a signal handler raises.
func (t *Thread) Sleep(d time.Duration) error {
	deadline := time.Now().Add(d)
	_, err := t.Persist(func() sched.Outcome { return t.Await(sched.Wait{Kind: sched.ForSleep}, nil, deadline) })
	return err
}
