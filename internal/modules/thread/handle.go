package thread

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// A handle is what other threads know of a thread.
type handle struct {
	object.Header
	ident  atomic.Uint64 // 0 until it starts
	done   chan struct{}
	finish sync.Once
	end    sched.Resource
}

var handleType = object.NewType[handle]("_thread._ThreadHandle", object.ObjectType, 0)

func init() {
	handleType.Define(object.Spec{
		Slots: object.Slots{Repr: func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Sprintf(t, "<%s object: ident=%d>", v.TypeName(), object.Unchecked[handle](v).ident.Load())
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F1("_ThreadHandle($type, /)", func(*object.Thread, *object.Type) (object.Value, error) {
					return newHandle().Value(), nil
				})),
				bind.ReadOnly("ident", func(h *handle) object.Value { return object.Uint64(h.ident.Load()) }),
				bind.F2("join($self, timeout=None, /)", handleJoin),
				bind.F1("is_done($self, /)", func(t *object.Thread, h *handle) (object.Value, error) { return object.Bool(h.isDone(t)), nil }),
				bind.F1("_set_done($self, /)", handleSetDone),
			}
		},
	})
}

func newHandle() *handle {
	return &handle{Header: handleType.ObjectHeader(), done: make(chan struct{})}
}

func makeThreadHandle(_ *object.Thread, ident object.Value) (object.Value, error) {
	n, ok := object.AsInt64(ident)
	if !ok {
		return object.Nil, object.TypeError.Errorf("ident must be an integer")
	}
	h := newHandle()
	h.ident.Store(uint64(n))
	h.end.SetHolder(uint64(n))
	return h.Value(), nil
}

func (h *handle) isDone(t *object.Thread) bool {
	t.Approaching()
	select {
	case <-h.done:
		t.Acquired(&h.end, sched.Passing)
		return true
	default:
		return false
	}
}

func (h *handle) setDone(r *registry) {
	r.forget(h)
	h.end.SetHolder(0)
	h.finish.Do(func() { close(h.done) })
}

func notStarted() error { return object.RuntimeError.Errorf("thread not started") }

func handleSetDone(t *object.Thread, h *handle) (object.Value, error) {
	if h.ident.Load() == 0 {
		return object.Nil, notStarted()
	}
	h.setDone(registries.Get(t))
	return object.None, nil
}

func handleJoin(t *object.Thread, h *handle, timeout object.Value) (object.Value, error) {
	if timeout.IsNone() {
		return object.None, h.join(t, sched.Forever)
	}
	limit, err := oscall.Duration(t, timeout)
	if err != nil {
		return object.Nil, err
	}
	return object.None, h.join(t, t.After(limit))
}

func (h *handle) join(t *object.Thread, deadline time.Time) error {
	switch ident := h.ident.Load(); {
	case ident == 0:
		return notStarted()
	case h.isDone(t):
		return nil
	case ident == t.Ident:
		return object.RuntimeError.Errorf("Cannot join current thread")
	case t.Runtime.Finalizing.Load():
		return object.PythonFinalizationError.Errorf("cannot join thread at interpreter shutdown")
	}
	ended, err := t.WaitForThreads(deadline, func(until time.Time) sched.Outcome {
		return t.Await(sched.Wait{Kind: sched.ForThread, On: &h.end}, h.done, until)
	})
	if ended {
		t.Acquired(&h.end, sched.Passing)
	}
	return err
}
