// Package gc is the module gc. Go's collector frees the memory; this module
// runs it on demand, and waits for the finalizers and callbacks that follow.
package gc

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

const generations = 3

// state holds the settings, which Go's collector does not consult, and the counts.
type state struct {
	disabled, collecting   atomic.Bool
	debug                  atomic.Int32
	thresholds             object.Ref[[generations]int32]
	callbacks              object.Ref[object.List]
	collections, collected [generations]atomic.Int64
}

var states = object.NewPerRuntime[state]()

func init() {
	object.RegisterModule("gc", func(t *object.Thread, m *object.Module) error {
		s := states.Get(t)
		s.callbacks.CompareAndSwap(nil, object.NewList(t))
		s.thresholds.CompareAndSwap(nil, &[generations]int32{2000, 10, 10})
		m.Add(t,
			bind.F1("collect(generation=2)", s.collect).Doc("Collect garbage, and return how many finalizers and weak reference callbacks ran."),
			bind.F0("enable()", s.switchTo(true)),
			bind.F0("disable()", s.switchTo(false)),
			bind.F0("isenabled()", func(*object.Thread) (object.Value, error) { return object.Bool(!s.disabled.Load()), nil }),
			bind.F0("get_debug()", func(*object.Thread) (object.Value, error) { return object.Int(int(s.debug.Load())), nil }),
			bind.F1("set_debug(flags, /)", s.setDebug),
			bind.F0("get_threshold()", s.getThreshold),
			bind.F3("set_threshold(threshold0, threshold1=?, threshold2=?, /)", s.setThreshold),
			bind.F0("get_stats()", s.getStats).Doc("Return the counts of calls of collect, for each generation."),
			bind.F1("get_objects(generation=None)", getObjects).Doc("Return the containers that the modules and this thread's frames can reach."),
			bind.F1("get_referents(*objs)", getReferents).Doc("Return the objects that the arguments refer to."),
			bind.F1("get_referrers(*objs)", getReferrers).Doc("Return those of get_objects() that refer to any of the arguments."),
			bind.F1("is_tracked(obj, /)", func(_ *object.Thread, v object.Value) (object.Value, error) { return object.Bool(isContainer(v)), nil }),
			bind.F1("is_finalized(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
				return object.Bool(object.IsFinalized(t, v)), nil
			}),
			bind.Const("callbacks", s.callbacks.Load()),
			bind.Const("garbage", object.NewList(t)),
			bind.Const("DEBUG_STATS", 1),
			bind.Const("DEBUG_COLLECTABLE", 2),
			bind.Const("DEBUG_UNCOLLECTABLE", 4),
			bind.Const("DEBUG_SAVEALL", 32),
			bind.Const("DEBUG_LEAK", 2|4|32),
		)
		return nil
	})
}

func (s *state) switchTo(enabled bool) func(*object.Thread) (object.Value, error) {
	return func(*object.Thread) (object.Value, error) {
		s.disabled.Store(!enabled)
		return object.None, nil
	}
}

func (s *state) setDebug(_ *object.Thread, flags int32) (object.Value, error) {
	s.debug.Store(flags)
	return object.None, nil
}

func (s *state) getThreshold(*object.Thread) (object.Value, error) {
	n := s.thresholds.Load()
	return object.NewTuple(object.Int(int(n[0])), object.Int(int(n[1])), object.Int(int(n[2]))).Value(), nil
}

func (s *state) setThreshold(t *object.Thread, young, middle, old object.Value) (object.Value, error) {
	thresholds := *s.thresholds.Load()
	for i, v := range []object.Value{young, middle, old} {
		if v.IsNil() {
			break
		}
		var err error
		if thresholds[i], err = bind.Int32(t, v); err != nil {
			return object.Nil, err
		}
	}
	s.thresholds.Store(&thresholds)
	return object.None, nil
}

// counts returns the dict that get_stats and the callbacks report. No garbage is uncollectable.
func counts(t *object.Thread, key string, value, collected int64) object.Value {
	d := object.NewDict(t)
	d.SetStr(t, object.Intern(key), object.Int64(value))
	d.SetStr(t, object.Intern("collected"), object.Int64(collected))
	d.SetStr(t, object.Intern("uncollectable"), object.Int(0))
	return d.Value()
}

func (s *state) getStats(t *object.Thread) (object.Value, error) {
	stats := object.NewList(t)
	for i := range generations {
		stats.Append(t, counts(t, "collections", s.collections[i].Load(), s.collected[i].Load()))
	}
	return stats.Value(), nil
}

func (s *state) collect(t *object.Thread, generation int32) (object.Value, error) {
	if generation < 0 || generation >= generations {
		return object.Nil, object.ValueError.Errorf("invalid generation")
	}
	if !s.collecting.CompareAndSwap(false, true) {
		return object.Int(0), nil
	}
	defer s.collecting.Store(false)
	s.announce(t, "start", generation, 0)
	vm.ClearDeadRegisters(t)
	collected := int64(t.CollectGarbage())
	s.collections[generation].Add(1)
	s.collected[generation].Add(collected)
	s.announce(t, "stop", generation, collected)
	return object.Int64(collected), nil
}

func (s *state) announce(t *object.Thread, phase string, generation int32, collected int64) {
	for _, callback := range s.callbacks.Load().Snapshot(t) {
		if _, err := object.Call(t, callback, object.Intern(phase).Value(), counts(t, "generation", int64(generation), collected)); err != nil {
			object.Hooks.Unraisable(t, err, "Exception ignored while calling GC callback "+object.SafeRepr(t, callback), object.Nil)
		}
	}
}
