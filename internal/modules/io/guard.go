package io

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A guard is a stream's lock. It is held across Python code, which can come
// back to the stream from a signal handler or a finalizer, so it is reentrant.
type guard struct {
	latch sched.Latch
	owner object.Ref[object.Thread]
	depth int
}

func (g *guard) heldBy(t *object.Thread) bool { return g.owner.Load() == t }

func (g *guard) tryEnter(t *object.Thread) bool {
	if g.latch.TryLock() {
		g.owner.Store(t)
		return true
	}
	if g.heldBy(t) {
		g.depth++
		return true
	}
	return false
}

func (g *guard) enter(t *object.Thread) error {
	if g.tryEnter(t) {
		return nil
	}
	deadline := sched.Forever
	if t.Runtime.Finalizing.Load() {
		// The holder may be a daemon thread that will never run again.
		deadline = time.Now().Add(time.Second)
	}
	if locked, err := t.LockLatch(&g.latch, deadline); err != nil {
		return err
	} else if !locked {
		return object.PythonFinalizationError.Errorf("could not acquire lock for a stream at interpreter shutdown, possibly due to daemon threads")
	}
	g.owner.Store(t)
	return nil
}

func (g *guard) leave() {
	if g.depth > 0 {
		g.depth--
		return
	}
	g.owner.Store(nil)
	g.latch.Unlock()
}
