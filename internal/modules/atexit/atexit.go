// Package atexit is the atexit module.
package atexit

import (
	"slices"
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

type callback struct {
	function object.Value
	args     []object.Value
	kwargs   *object.Dict
}

type registry struct {
	mu        sync.Mutex
	callbacks []*callback
}

var registries = object.NewPerRuntime[registry]()

func init() {
	object.RegisterModule("atexit", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.Raw("register(func, /, *args, **kwargs)", register),
			bind.F1("unregister(func, /)", unregister),
			bind.F0("_run_exitfuncs()", func(t *object.Thread) (object.Value, error) {
				Run(t)
				return object.None, nil
			}),
			bind.F0("_clear()", func(t *object.Thread) (object.Value, error) {
				registries.Get(t).clear()
				return object.None, nil
			}),
			bind.F0("_ncallbacks()", func(t *object.Thread) (object.Value, error) {
				return object.Int(len(registries.Get(t).snapshot())), nil
			}),
		)
		return nil
	})
}

func (r *registry) snapshot() []*callback {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.callbacks)
}

func (r *registry) remove(unwanted func(*callback) bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.callbacks = slices.DeleteFunc(r.callbacks, unwanted)
}

func (r *registry) clear() { r.remove(func(*callback) bool { return true }) }

func register(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	positional, _ := object.SplitArgs(args, kw)
	if len(positional) == 0 {
		return object.Nil, object.TypeError.Errorf("register() takes at least 1 argument (0 given)")
	}
	if !object.Callable(args[0]) {
		return object.Nil, object.TypeError.Errorf("the first argument must be callable")
	}
	c := &callback{args[0], slices.Clone(positional[1:]), object.KeywordDict(t, args, kw)}
	r := registries.Get(t)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.callbacks = append(r.callbacks, c)
	return c.function, nil
}

func unregister(t *object.Thread, function object.Value) (object.Value, error) {
	r, matches := registries.Get(t), map[*callback]bool{}
	for _, c := range r.snapshot() {
		same, err := object.Equal(t, function, c.function)
		if err != nil {
			return object.Nil, err
		}
		matches[c] = same
	}
	r.remove(func(c *callback) bool { return matches[c] })
	return object.None, nil
}

// Run calls the registered functions, newest first, and forgets them.
func Run(t *object.Thread) {
	r := registries.Get(t)
	for _, c := range slices.Backward(r.snapshot()) {
		if _, err := object.CallDict(t, c.function, c.args, c.kwargs); err != nil {
			object.Hooks.Unraisable(t, err, "Exception ignored in atexit callback "+object.SafeRepr(t, c.function), object.Nil)
		}
	}
	r.clear()
}
