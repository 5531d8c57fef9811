package gc

import (
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

func isFinalized(t *object.Thread, v object.Value) bool {
	return v.Type().Slots().Finalize != nil && !v.Type().Has(object.WatchesItself) && !t.Runtime.IsWatched(v)
}

func getReferents(t *object.Thread, objects *object.Tuple) (object.Value, error) {
	if err := object.Hooks.Audit(t, "gc.get_referents", objects.Value()); err != nil {
		return object.Nil, err
	}
	return object.NewList(t, lifetime.Referents(t, objects.Items())...).Value(), nil
}

func getReferrers(t *object.Thread, objects *object.Tuple) (object.Value, error) {
	if err := object.Hooks.Audit(t, "gc.get_referrers", objects.Value()); err != nil {
		return object.Nil, err
	}
	found := object.NewList(t)
	for _, referrer := range lifetime.Referrers(t, objects.Items()) {
		if referrer != objects.Value() {
			found.Append(t, referrer)
		}
	}
	return found.Value(), nil
}

func getObjects(t *object.Thread, generation object.Value) (object.Value, error) {
	if !generation.IsNone() {
		switch n, err := object.Size(t, generation, object.OverflowError); {
		case err != nil:
			return object.Nil, err
		case n >= generations:
			return object.Nil, object.ValueError.Errorf("generation parameter must be less than the number of available generations (%d)", generations)
		case n < 0:
			return object.Nil, object.ValueError.Errorf("generation parameter cannot be negative")
		}
	}
	if err := object.Hooks.Audit(t, "gc.get_objects", generation); err != nil {
		return object.Nil, err
	}
	return object.NewList(t, lifetime.Reachable(t)...).Value(), nil
}
