package sched

import (
	"container/list"
	"sync"
	"sync/atomic"
	"time"
)

// A GIL lets one of the threads that have joined it run at a time. A thread
// gives it up whenever it blocks, and otherwise as the policy says.
type GIL struct {
	policy policy
	// token is every thread's, so that no object needs its own lock.
	token uint64
	// signalPending is set until the main thread has heard of a signal.
	signalPending atomic.Bool
	// CheckInterval is how many ticks a thread runs for under the ticks policy.
	CheckInterval atomic.Int64
}

type policy interface {
	take(t *Thread)
	drop(t *Thread)
}

// DefaultSwitchInterval is how long a thread waits before it asks for a timed GIL.
const DefaultSwitchInterval = 5 * time.Millisecond

const defaultCheckInterval = 100

// NewTimedGIL returns the GIL of Python 3.2 and later. interval reports how
// long a thread may keep it while another waits.
func NewTimedGIL(interval func() time.Duration) *GIL {
	p := &timedPolicy{interval: interval}
	p.timer = time.AfterFunc(time.Hour, p.expire)
	p.timer.Stop()
	return &GIL{policy: p, token: newToken()}
}

// NewTicksGIL returns the GIL of Python 2, which counts instructions.
func NewTicksGIL() *GIL {
	p := new(ticksPolicy)
	p.freed.L = &p.mu
	g := &GIL{policy: p, token: newToken()}
	g.CheckInterval.Store(defaultCheckInterval)
	return g
}

// CountsTicks reports whether g, which may be nil, has the ticks policy.
func (g *GIL) CountsTicks() bool {
	if g == nil {
		return false
	}
	_, ticks := g.policy.(*ticksPolicy)
	scheduled, _ := g.policy.(scheduledPolicy)
	return ticks || scheduled.ticks
}

// Join waits for g, unless that is nil, and makes t share it from then on. t
// calls it on its own goroutine, before it creates any object.
func (t *Thread) Join(g *GIL) {
	if g == nil {
		return
	}
	t.Block(Wait{ForGIL, g})
	t.mu.Lock()
	if p, ok := g.policy.(scheduledPolicy); ok {
		// It keeps its token: it can lose its turn inside `x += 1`, whose store must notice.
		t.gil, t.scheduler = g, p.Scheduler
	} else {
		tokenHolders.Delete(serialOf(t.token))
		t.gil, t.token, t.stamp = g, g.token, g.token
	}
	t.mu.Unlock()
	t.Unblock()
}

// Yield lets another thread have the GIL if one has asked for it. The
// interpreter calls it where CPython would switch; built-ins never do.
func (t *Thread) Yield() {
	if Request(t.requests.Load())&dropGIL != 0 {
		t.Compete()
	}
}

// Tick counts n bytecode instructions of a thread that is Ticking. It may
// block, so the thread must be as ready as it is for a poll.
func (t *Thread) Tick(n int) {
	if t.ticks -= n; t.ticks <= 0 || t.gil.signalPending.Load() {
		t.ticks = int(t.gil.CheckInterval.Load())
		t.Compete()
	}
}

// timedPolicy hands the GIL straight to the thread that has waited longest, so
// a thread that gives it up cannot take it straight back.
type timedPolicy struct {
	interval func() time.Duration
	timer    *time.Timer // runs while a thread waits

	mu      sync.Mutex
	holder  *Thread
	waiters list.List
}

func (p *timedPolicy) take(t *Thread) {
	p.mu.Lock()
	if p.holder == nil {
		p.holder = t
		p.mu.Unlock()
		return
	}
	if p.waiters.PushBack(t); p.waiters.Len() == 1 {
		p.timer.Reset(p.interval())
	}
	p.mu.Unlock()
	<-t.turn
}

func (p *timedPolicy) drop(t *Thread) {
	p.mu.Lock()
	defer p.mu.Unlock()
	t.requests.And(^uint32(dropGIL))
	p.holder = nil
	next := p.waiters.Front()
	if next == nil {
		return
	}
	p.holder = p.waiters.Remove(next).(*Thread)
	p.holder.turn <- struct{}{}
	if p.waiters.Len() > 0 {
		p.timer.Reset(p.interval())
	} else {
		p.timer.Stop()
	}
}

func (p *timedPolicy) expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.waiters.Len() > 0 {
		p.holder.requests.Or(uint32(dropGIL))
	}
}

// ticksPolicy only wakes a waiter, which seldom arrives before the thread that
// gave the GIL up has taken it again.
type ticksPolicy struct {
	mu    sync.Mutex
	held  atomic.Bool
	freed sync.Cond
}

func (p *ticksPolicy) take(*Thread) {
	if p.held.CompareAndSwap(false, true) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.held.CompareAndSwap(false, true) {
		p.freed.Wait()
	}
}

func (p *ticksPolicy) drop(*Thread) {
	p.held.Store(false)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.freed.Signal()
}
