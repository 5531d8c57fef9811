package sched

import "time"

// A Scheduler is a GIL policy that also decides when waits end, and keeps the
// time. A thread holds its turn across a Block, until it calls Wait or Leave.
type Scheduler interface {
	// Take returns when it is t's turn, and Drop says that t has blocked.
	Take(t *Thread)
	Drop(t *Thread, w Wait)
	// Wait passes the turn on until ready reports true, t is Disturbed or the
	// deadline passes. It may call ready on any goroutine, and stops once that is true.
	Wait(t *Thread, ready func() bool, deadline time.Time) Outcome
	// Leave passes the turn on for good.
	Leave(t *Thread)
	Now() time.Time
}

// NewScheduledGIL returns a GIL that s hands out. If ticks is set, threads count as Ticking.
func NewScheduledGIL(s Scheduler, ticks bool) *GIL {
	g := &GIL{policy: scheduledPolicy{s, ticks}}
	g.CheckInterval.Store(defaultCheckInterval)
	return g
}

type scheduledPolicy struct {
	Scheduler
	ticks bool
}

func (p scheduledPolicy) take(t *Thread) { p.Take(t) }

func (p scheduledPolicy) drop(t *Thread) {
	t.requests.And(^uint32(dropGIL))
	p.Drop(t, t.wait)
}

// Scheduled reports whether a Scheduler decides when t runs.
func (t *Thread) Scheduled() bool { return t.scheduler != nil }

// Now returns the time that t's deadlines are measured in.
func (t *Thread) Now() time.Time {
	if t.scheduler != nil {
		return t.scheduler.Now()
	}
	return time.Now()
}

// After returns the deadline of a wait that starts now. A negative limit means Forever.
func (t *Thread) After(limit time.Duration) time.Time {
	if limit < 0 {
		return Forever
	}
	return t.Now().Add(limit)
}

// AwaitScheduled is Await for a Scheduled thread, which can wait for any condition.
func (t *Thread) AwaitScheduled(w Wait, ready func() bool, deadline time.Time) Outcome {
	t.Block(w)
	defer t.Unblock()
	return t.scheduler.Wait(t, ready, deadline)
}

// Disturbed reports, once, that t's wait should be Interrupted. Finalizers don't
// count, since they come when Go's collector pleases. Any goroutine may call it.
func (t *Thread) Disturbed() bool {
	select {
	case <-t.Wake:
		return Request(t.requests.Load())&^(Finalize|handshake|dropGIL) != 0
	default:
		return false
	}
}

// Compete gives up the GIL and takes it again. t must be as ready as it is for a poll.
func (t *Thread) Compete() {
	t.Block(Wait{ForGIL, t.gil})
	t.Unblock()
}

// CompeteSoon has t Compete where CPython would next switch threads.
func (t *Thread) CompeteSoon() { t.requests.Or(uint32(dropGIL)) }

func receivable(done <-chan struct{}) func() bool {
	return func() bool {
		select {
		case <-done:
			return true
		default:
			return false
		}
	}
}
