// Package sched is the scheduler seam: the word that threads poll, the pair of
// calls around every blocking operation, handshakes between threads, and the
// locks built on them. It knows no Python objects.
package sched

import (
	"sync"
	"sync/atomic"
)

// Request is a set of reasons for a thread to stop at its next poll.
type Request uint32

const (
	// Signal asks the main thread to run signal handlers.
	Signal Request = 1 << iota
	// Finalize says that finalizers or weak reference callbacks are queued.
	Finalize
	// Exit asks a thread to stop for good, as the runtime is shutting down.
	Exit
	// Limit asks a thread of an embedded runtime whether it may go on.
	Limit
	handshake
	// dropGIL stays set until the thread has given the GIL up; see Yield.
	dropGIL
)

// WaitKind says what sort of thing a blocked thread waits for.
type WaitKind uint8

// The kinds of wait.
const (
	ForLock WaitKind = iota
	ForIO
	ForSleep
	ForThread
	// ForWork is a long computation that touches no Python object.
	ForWork
	ForGIL
	// ForCollector is a pause while another thread searches for garbage.
	ForCollector
)

// Wait describes what a blocked thread waits for.
type Wait struct {
	Kind WaitKind
	On   any // the lock or thread, if there is one
}

// Thread is the scheduler's view of a Python thread. Only Request, Idle, WaitsForOthers,
// Visit and Pause may be called on it by another thread.
type Thread struct {
	requests atomic.Uint32
	token    uint64 // see Lock
	stamp    uint64 // the lock word of new objects: token, or unlocked while wary
	ownership
	parked atomic.Bool // see Park

	// Wake receives after each Request, so that a wait can select on it.
	Wake   chan struct{}
	waiter waiter

	gil  *GIL // nil unless it has joined one
	turn chan struct{}
	// Ticking says that the interpreter must call Tick.
	Ticking bool
	ticks   int

	mu      sync.Mutex
	blocked bool
	wait    Wait
	visits  []*visit
	alarm   alarm
	resume  <-chan struct{} // see Pause

	watched
}

type visit struct {
	run  func()
	done chan struct{}
	host *Thread
}

// Start makes t a running thread.
func (t *Thread) Start() {
	t.Wake = make(chan struct{}, 1)
	t.waiter.woken = make(chan struct{}, 1)
	t.turn = make(chan struct{}, 1)
	for i := range t.retired {
		t.retired[i] = noneRetired
	}
	t.takeFirstToken()
}

// Stop ends t. It counts as blocked from then on.
func (t *Thread) Stop() {
	t.Block(Wait{Kind: ForThread})
	if t.scheduler != nil {
		t.scheduler.Leave(t)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	tokenHolders.Delete(serialOf(t.token))
	t.alarm.close()
}

// Requested reports whether t should call Serve.
func (t *Thread) Requested() bool { return t.requests.Load() != 0 }

// Request asks t to stop at its next poll, and wakes it if it waits.
func (t *Thread) Request(r Request) {
	t.requests.Or(uint32(r))
	t.ring()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.soundAlarm()
	if r&Signal != 0 && t.gil != nil {
		t.gil.signalPending.Store(Request(t.requests.Load())&Signal != 0)
	}
}

func (t *Thread) ring() {
	select {
	case t.Wake <- struct{}{}:
	default:
	}
}

// Serve answers pending handshakes, and returns and clears the other requests.
// The thread must hold no Lock.
func (t *Thread) Serve() Request {
	r := Request(t.requests.And(uint32(dropGIL))) &^ dropGIL
	if r == 0 {
		return 0
	}
	t.mu.Lock()
	t.runVisits()
	if r&Signal != 0 && t.gil != nil {
		t.gil.signalPending.Store(false)
	}
	paused := t.resume != nil
	t.mu.Unlock()
	if paused {
		t.Block(Wait{Kind: ForCollector})
		t.Unblock()
	}
	return r &^ handshake
}

// WaitsForOthers reports whether t is blocked until another thread acts.
func (t *Thread) WaitsForOthers() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.blocked && (t.wait.Kind == ForLock || t.wait.Kind == ForThread)
}

// Block precedes every operation that may wait. Until Unblock, the thread must
// hold no Lock, and must neither write nor create Python objects.
func (t *Thread) Block(w Wait) {
	if t.Watcher != nil {
		t.Watcher.Blocking(w)
	}
	t.mu.Lock()
	t.blocked, t.wait = true, w
	t.runVisits()
	t.soundAlarm()
	t.mu.Unlock()
	if t.gil != nil {
		t.gil.policy.drop(t)
	}
}

// Unblock follows Block.
func (t *Thread) Unblock() {
	if t.Watcher != nil {
		t.Watcher.Waking()
	}
	for {
		if t.gil != nil {
			t.gil.policy.take(t)
		}
		resume := t.runUnlessPaused()
		if resume == nil {
			t.relax()
			if t.Watcher != nil {
				t.Watcher.Running()
			}
			return
		}
		if t.gil != nil {
			t.gil.policy.drop(t)
		}
		<-resume
	}
}

// runUnlessPaused ends t's block and returns nil, or returns what it must wait for first.
func (t *Thread) runUnlessPaused() (resume <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if resume, t.resume = t.resume, nil; resume == nil {
		t.blocked, t.wait = false, Wait{}
		t.alarm.silence()
	}
	return resume
}

// Idle reports whether t is blocked until something outside it happens.
func (t *Thread) Idle() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.blocked && t.wait.Kind != ForWork && t.wait.Kind != ForGIL
}

// Pause returns once t is at a poll or blocked, and keeps it there until resume is closed.
func (t *Thread) Pause(visitor *Thread, resume <-chan struct{}) {
	t.Visit(visitor, func() { t.resume = resume })
}

func (t *Thread) runVisits() {
	for _, v := range t.visits {
		v.run()
		close(v.done)
	}
	t.visits = nil
}

// Visit runs fn while t is at a poll or blocked, on either goroutine, and
// returns when it has run. The caller, visitor, holds no Lock and may be t
// itself. fn must be short, and must not block, make a Request or take a Lock.
func (t *Thread) Visit(visitor *Thread, fn func()) {
	if v := t.startVisit(visitor, fn); v != nil {
		v.await(visitor)
	}
}

// startVisit returns nil if fn has run already.
func (t *Thread) startVisit(visitor *Thread, fn func()) *visit {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.blocked || t == visitor {
		fn()
		return nil
	}
	v := &visit{fn, make(chan struct{}), t}
	t.visits = append(t.visits, v)
	t.requests.Or(uint32(handshake))
	if t.parked.Load() {
		t.runVisits()
		return nil
	}
	return v
}

func (v *visit) await(visitor *Thread) {
	visitor.Block(Wait{ForThread, v.host})
	<-v.done
	visitor.Unblock()
}
