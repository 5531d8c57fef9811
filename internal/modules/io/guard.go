package io

import (
	"time"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A guard is a stream's lock. It is held across Python code, which can come
// back to the stream from a signal handler or a finalizer, so it is reentrant.
// It is built on an object's lock, which is nearly free for the stream's creator.
type guard struct {
	owner object.Ref[object.Thread]
	depth int // the owner's

	lock    object.Lock // for changing owner and the fields below
	waiting int
	freed   chan struct{}
}

func newGuard(t *object.Thread) guard { return guard{lock: t.NewLock()} }

func (g *guard) heldBy(t *object.Thread) bool { return g.owner.Load() == t }

func (g *guard) tryEnter(t *object.Thread) bool {
	t.Acquire(&g.lock)
	owner := g.owner.Load()
	switch owner {
	case nil:
		g.owner.Store(t)
	case t:
		g.depth++
	}
	t.Release(&g.lock)
	return owner == nil || owner == t
}

func (g *guard) enter(t *object.Thread) error {
	if g.tryEnter(t) {
		return nil
	}
	return g.await(t)
}

func (g *guard) await(t *object.Thread) error {
	deadline := sched.Forever
	if t.Runtime.Finalizing.Load() {
		// The holder may be a daemon thread that will never run again.
		deadline = t.After(time.Second)
	}
	freed := g.countWaiter(t, 1)
	defer g.countWaiter(t, -1)
	for !g.tryEnter(t) {
		woken, err := t.Persist(func() sched.Outcome { return t.Await(sched.Wait{Kind: sched.ForLock, On: g}, freed, deadline) })
		if err != nil {
			return err
		} else if !woken {
			return object.PythonFinalizationError.Errorf("could not acquire lock for a stream at interpreter shutdown, possibly due to daemon threads")
		}
	}
	return nil
}

func (g *guard) countWaiter(t *object.Thread, change int) (freed <-chan struct{}) {
	t.Acquire(&g.lock)
	defer t.Release(&g.lock)
	if g.waiting += change; g.freed == nil {
		g.freed = make(chan struct{}, 1)
	}
	return g.freed
}

func (g *guard) leave() {
	if g.depth > 0 {
		g.depth--
		return
	}
	t := g.owner.Load()
	t.Acquire(&g.lock)
	g.owner.Store(nil)
	if g.waiting > 0 {
		select {
		case g.freed <- struct{}{}:
		default:
		}
	}
	t.Release(&g.lock)
}
