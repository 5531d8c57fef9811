package object

import (
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/sched"
)

var lastIdent atomic.Uint64

// Attach starts t as a thread of r.
func (r *Runtime) Attach(t *Thread) {
	t.Runtime = r
	t.Ident = lastIdent.Add(1)
	t.Ticking = r.GIL.CountsTicks()
	t.Start()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.threads = append(r.threads, t)
}

func launch(_ *Thread, run func()) error {
	go run()
	return nil
}

// Detach ends t.
func (t *Thread) Detach() {
	t.Stop()
	r := t.Runtime
	r.mu.Lock()
	defer r.mu.Unlock()
	if i := slices.Index(r.threads, t); i >= 0 {
		r.threads = slices.Delete(r.threads, i, i+1)
	}
}

// Threads returns r's threads, oldest first.
func (r *Runtime) Threads() []*Thread {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.threads)
}

// RequestAny asks for work that any one thread can do. It asks those that run,
// and in case they end first, the oldest that is idle.
func (r *Runtime) RequestAny(request sched.Request) {
	woken := false
	for _, t := range r.Threads() {
		if idle := t.Idle(); !idle || !woken {
			t.Request(request)
			woken = woken || idle
		}
	}
}

// StopWorld runs fn while each other thread of t's runtime is held at a poll or
// is blocked. fn may take a Lock, but must not run Python code or wait for a Mutex.
func (t *Thread) StopWorld(fn func()) {
	r := t.Runtime
	r.stopping.Lock(&t.Thread)
	defer r.stopping.Unlock()
	resume := make(chan struct{})
	defer close(resume)
	// A thread may start another before it is paused.
	paused := map[*Thread]bool{t: true}
	for before := 0; len(paused) > before; {
		before = len(paused)
		for _, other := range r.Threads() {
			if !paused[other] {
				other.Pause(&t.Thread, resume)
				paused[other] = true
			}
		}
	}
	fn()
}
