package sched

import (
	"container/list"
	"sync"
	"time"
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
	var expired <-chan time.Time
	if !deadline.IsZero() {
		timer := time.NewTimer(time.Until(deadline))
		defer timer.Stop()
		expired = timer.C
	}
	t.Block(w)
	defer t.Unblock()
	select {
	case <-done:
		return Done
	case <-expired:
		return TimedOut
	case <-t.Wake:
		return Interrupted
	}
}

// Waiters is a queue of blocked threads, guarded by a mutex of its user's.
type Waiters struct{ queue list.List }

// A waiter is a thread's place in Waiters. A thread has one, as it leaves the
// queue before it polls.
type waiter struct {
	woken   chan struct{}
	since   time.Time // when it began to wait for a Latch
	granted bool      // the Latch was handed to it
}

// Wait queues t and frees mu until t is woken. It holds mu again when it returns.
func (q *Waiters) Wait(t *Thread, mu *sync.Mutex, w Wait, deadline time.Time) Outcome {
	place := q.queue.PushBack(&t.waiter)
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

// After returns the deadline of a wait that starts now. A negative limit means Forever.
func After(limit time.Duration) time.Time {
	if limit < 0 {
		return Forever
	}
	return time.Now().Add(limit)
}
