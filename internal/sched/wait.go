package sched

import (
	"container/list"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Outcome says how a wait ended.
type Outcome uint8

const (
	// Done means that what was waited for has happened.
	Done Outcome = iota
	// TimedOut means that the deadline passed first.
	TimedOut
	// Interrupted means that the thread should poll, and may then wait again.
	Interrupted
)

// Forever is the deadline of a wait that has none.
var Forever time.Time

// Await blocks t until done, which may be nil, can be received from.
func (t *Thread) Await(w Wait, done <-chan struct{}, deadline time.Time) Outcome {
	t.Block(w)
	defer t.Unblock()
	return t.await(done, deadline)
}

func (t *Thread) await(done <-chan struct{}, deadline time.Time) Outcome {
	if t.scheduler != nil {
		return t.scheduler.Wait(t, receivable(done), deadline)
	}
	var expired <-chan time.Time
	if !deadline.IsZero() {
		timer := time.NewTimer(time.Until(deadline))
		defer timer.Stop()
		expired = timer.C
	}
	select {
	case <-done:
		return Done
	case <-expired:
		return TimedOut
	case <-t.Wake:
		return Interrupted
	}
}

// Go's timers fire up to a millisecond late, so a sleep ends with a nap. That
// ties up a kernel thread, so only a few sleeps at a time may.
const (
	timerLateness = 1200 * time.Microsecond
	maxNappers    = 64
	// Linux lets a sleep end this much late, and it usually does.
	kernelSlack = 50 * time.Microsecond
)

var nappers atomic.Int32

// SleepUntil blocks t until it is interrupted or the deadline has passed.
func (t *Thread) SleepUntil(deadline time.Time) Outcome {
	t.Block(Wait{Kind: ForSleep})
	defer t.Unblock()
	if t.scheduler != nil {
		return t.await(nil, deadline)
	}
	if early := deadline.Add(-timerLateness); time.Until(early) > 0 && t.await(nil, early) == Interrupted {
		return Interrupted
	}
	defer nappers.Add(-1)
	if nappers.Add(1) > maxNappers {
		return t.await(nil, deadline)
	}
	for left := time.Until(deadline); left > 0; left = time.Until(deadline) {
		if left > 2*kernelSlack {
			left -= kernelSlack
		}
		nap(left)
	}
	return TimedOut
}

// nap sleeps in the kernel, which is precise, for at most about d.
func nap(d time.Duration) {
	timeout := unix.NsecToTimeval(int64(d))
	_, _ = unix.Select(0, nil, nil, nil, &timeout) // a signal only ends it early
}

// Waiters is a queue of blocked threads, guarded by a mutex of its user's.
type Waiters struct{ queue list.List }

// A waiter is a thread's place in Waiters. A thread has one, as it leaves the
// queue before it polls.
type waiter struct {
	woken chan struct{}
	// overtakenAt is when it was first woken for a Latch that it has not got yet.
	overtakenAt time.Time
	granted     bool // the Latch was handed to it
}

// Wait queues t and frees mu until t is woken. It holds mu again when it returns.
func (q *Waiters) Wait(t *Thread, mu *sync.Mutex, w Wait, deadline time.Time) Outcome {
	return q.wait(t, mu, w, deadline, false)
}

func (q *Waiters) wait(t *Thread, mu *sync.Mutex, w Wait, deadline time.Time, first bool) Outcome {
	place := q.queue.PushBack(&t.waiter)
	if first {
		q.queue.MoveToFront(place)
	}
	mu.Unlock()
	outcome := t.Await(w, t.waiter.woken, deadline)
	mu.Lock()
	if outcome == Done {
		return Done
	}
	select {
	case <-t.waiter.woken: // too late to give up: nobody else would be woken
		if outcome == Interrupted {
			t.ring()
		}
		return Done
	default:
		q.queue.Remove(place)
		return outcome
	}
}

// WakeOne wakes the thread that has waited longest, if there is one.
func (q *Waiters) WakeOne() {
	if first := q.queue.Front(); first != nil {
		q.queue.Remove(first).(*waiter).woken <- struct{}{}
	}
}

// WakeAll wakes every thread in the queue.
func (q *Waiters) WakeAll() {
	for q.queue.Len() > 0 {
		q.WakeOne()
	}
}
