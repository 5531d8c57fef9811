package thread

import (
	"sync"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// registry tracks the threads that a runtime has started.
type registry struct {
	running   atomic.Int64
	stackSize atomic.Int64
	awaited   sync.Map // holds the handles of unfinished threads that are not daemons
}

var registries = object.NewPerRuntime[registry]()

func (r *registry) forget(h *handle) { r.awaited.Delete(h) }

func count(t *object.Thread) (object.Value, error) {
	return object.Int64(registries.Get(t).running.Load()), nil
}

// joinAll waits for the threads that are not daemons, and for any that they start.
func joinAll(t *object.Thread) (object.Value, error) {
	for waited := true; waited; {
		waited = false
		for key := range registries.Get(t).awaited.Range {
			if h := key.(*handle); h.ident.Load() != t.Ident {
				if err := h.join(t, sched.Forever); err != nil {
					object.Hooks.Unraisable(t, err, "Exception ignored while joining a thread in _thread._shutdown()", object.Nil)
					return object.None, nil
				}
				waited = true
			}
		}
	}
	return object.None, nil
}

// A job is the call that a thread makes.
type job struct {
	function object.Value
	args     []object.Value
	kwargs   *object.Dict
}

func startNewThread(t *object.Thread, function, args, kwargs object.Value) (object.Value, error) {
	if !object.Callable(function) {
		return object.Nil, object.TypeError.Errorf("first arg must be callable")
	}
	tuple, ok := object.AsTuple(args)
	if !ok {
		return object.Nil, object.TypeError.Errorf("2nd arg must be a tuple")
	}
	j := job{function: function, args: tuple.Items()}
	if !kwargs.IsNil() {
		if j.kwargs, ok = object.AsDict(kwargs); !ok {
			return object.Nil, object.TypeError.Errorf("optional 3rd arg must be a dictionary")
		}
	}
	if err := object.Hooks.Audit(t, "_thread.start_new_thread", function, args, kwargs.OrNone()); err != nil {
		return object.Nil, err
	}
	h := newHandle()
	err := start(t, h, j, true)
	return object.Uint64(h.ident.Load()), err
}

func startJoinableThread(t *object.Thread, function, given object.Value, daemon bool) (object.Value, error) {
	if !object.Callable(function) {
		return object.Nil, object.TypeError.Errorf("thread function must be callable")
	}
	h, ok := object.Cast[handle](given, handleType)
	if given.IsNone() {
		h = newHandle()
	} else if !ok {
		return object.Nil, object.TypeError.Errorf("'handle' must be a _ThreadHandle")
	}
	if err := object.Hooks.Audit(t, "_thread.start_joinable_thread", function, object.Bool(daemon), given); err != nil {
		return object.Nil, err
	}
	return h.Value(), start(t, h, job{function: function}, daemon)
}

func start(parent *object.Thread, h *handle, j job, daemon bool) error {
	t := vm.NewThread(parent.Runtime)
	// Shutdown sets the flag and then stops every thread, so one of the two sees the other.
	if t.Runtime.Finalizing.Load() {
		t.Detach()
		return object.PythonFinalizationError.Errorf("can't create new thread at interpreter shutdown")
	}
	if !h.ident.CompareAndSwap(0, t.Ident) {
		t.Detach()
		return object.RuntimeError.Errorf("thread already started")
	}
	t.SignalMask.Store(parent.SignalMask.Load())
	r := registries.Get(parent)
	if !daemon {
		r.awaited.Store(h, nil)
	}
	r.running.Add(1)
	// On the stack, the search for garbage sees that the job is alive.
	held := t.Push(len(j.args) + 2)
	copy(held, append([]object.Value{j.function, j.kwargs.Value()}, j.args...))
	if h.end.SetHolder(t.Ident); parent.Watcher != nil {
		parent.Watcher.Starting(&t.Thread, &h.end, j.function)
	}
	err := t.Runtime.Launch(t, func() {
		defer r.end(t, h) // even if an embedder's function ends the goroutine
		t.Join(t.Runtime.GIL)
		j.run(t)
		clear(held)
		dropLocals(t)
		t.OfferToFinalize() // in case it was the only thread asked to
	})
	if err != nil {
		r.running.Add(-1)
		r.forget(h)
		h.ident.Store(0)
		t.Detach()
	}
	return err
}

func (r *registry) end(t *object.Thread, h *handle) {
	if t.Watcher != nil {
		t.Watcher.Ending()
	}
	// Under a schedule, the end must show before the turn passes on.
	r.running.Add(-1)
	h.setDone(r)
	t.Detach()
}

func (j job) run(t *object.Thread) {
	if err := j.call(t); err != nil && !object.ErrorIs(err, object.SystemExit) {
		object.Hooks.Unraisable(t, err, "Exception ignored in thread started by "+object.SafeRepr(t, j.function), object.Nil)
	}
}

func (j job) call(t *object.Thread) (err error) {
	defer vm.Recover(t, &err)
	_, err = object.CallDict(t, j.function, j.args, j.kwargs)
	return err
}
