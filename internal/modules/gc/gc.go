// Package gc is the module gc.
package gc

import (
	"runtime/metrics"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

const generations = 3

// state holds the settings, which Go's collector does not consult, and the counts.
type state struct {
	collecting             atomic.Bool
	debug                  atomic.Int32
	thresholds             object.Ref[[generations]int32]
	callbacks              object.Ref[object.List]
	collections, collected [generations]atomic.Int64
	// sinceOlder counts a generation's collections since one of an older generation.
	sinceOlder [generations]atomic.Int64
	// allocated is allocations() as of the last collection.
	allocated, frozen atomic.Int64
}

var states = object.NewPerRuntime[state]()

func init() {
	object.RegisterModule("gc", func(t *object.Thread, m *object.Module) error {
		s := states.Get(t)
		s.callbacks.CompareAndSwap(nil, object.NewList(t))
		s.thresholds.CompareAndSwap(nil, &[generations]int32{2000, 10, 10})
		m.Add(t,
			bind.F1("collect(generation=2)", s.collect).Doc("Collect garbage, and return how many of the objects had finalizers or weak references."),
			bind.F0("enable()", switchTo(true)),
			bind.F0("disable()", switchTo(false)),
			bind.F0("isenabled()", func(t *object.Thread) (object.Value, error) { return object.Bool(lifetime.Automatic(t)), nil }),
			bind.F0("get_debug()", func(*object.Thread) (object.Value, error) { return object.Int(int(s.debug.Load())), nil }),
			bind.F1("set_debug(flags, /)", s.setDebug),
			bind.F0("get_threshold()", s.getThreshold),
			bind.F3("set_threshold(threshold0, threshold1=?, threshold2=?, /)", s.setThreshold),
			bind.F0("get_stats()", s.getStats).Doc("Return the counts of calls of collect, for each generation."),
			bind.F1("get_objects(generation=None)", getObjects).Doc("Return the reachable objects that can refer to others."),
			bind.F1("get_referents(*objs)", getReferents).Doc("Return the objects that the arguments refer to."),
			bind.F1("get_referrers(*objs)", getReferrers).Doc("Return those of get_objects() that refer to any of the arguments."),
			bind.F1("is_tracked(obj, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
				return object.Bool(lifetime.IsContainer(v)), nil
			}),
			bind.F1("is_finalized(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
				return object.Bool(isFinalized(t, v)), nil
			}),
			bind.F0("get_count()", s.getCount).Doc("Return the allocations since the last call of collect, and the calls for each younger generation since."),
			bind.F0("freeze()", s.freeze).Doc("Only count the reachable objects: freezing serves fork(), which is not available."),
			bind.F0("unfreeze()", s.unfreeze),
			bind.F0("get_freeze_count()", func(*object.Thread) (object.Value, error) { return object.Int64(s.frozen.Load()), nil }),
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

func switchTo(enabled bool) func(*object.Thread) (object.Value, error) {
	return func(t *object.Thread) (object.Value, error) {
		lifetime.SetAutomatic(t, enabled)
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

// allocations returns how many the process has made.
func allocations() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:objects"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}

func (s *state) getCount(*object.Thread) (object.Value, error) {
	return object.NewTuple(object.Int64(allocations()-s.allocated.Load()), object.Int64(s.sinceOlder[0].Load()), object.Int64(s.sinceOlder[1].Load())).Value(), nil
}

func (s *state) freeze(t *object.Thread) (object.Value, error) {
	s.frozen.Store(int64(len(lifetime.Reachable(t))))
	return object.None, nil
}

func (s *state) unfreeze(*object.Thread) (object.Value, error) {
	s.frozen.Store(0)
	return object.None, nil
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
	collected := int64(lifetime.Collect(t))
	s.allocated.Store(allocations())
	for younger := range generation {
		s.sinceOlder[younger].Store(0)
	}
	s.sinceOlder[generation].Add(1)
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
