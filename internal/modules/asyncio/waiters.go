package asyncio

import "github.com/gorgon-py/gorgon/internal/object"

// waiters holds the futures that wait for one, for asyncio's call graphs. There
// is seldom more than the first.
type waiters struct {
	first  object.Field
	others object.Ref[object.Set]
}

// waitersOf returns nil unless both are futures of this module.
func waitersOf(awaited, waiter value) *waiters {
	if f, ok := object.Cast[future](awaited, futureType); ok && waiter.IsA(futureType) {
		return &f.waiters
	}
	return nil
}

func addWaiter(t *thread, awaited, waiter value) error {
	w := waitersOf(awaited, waiter)
	if w == nil || w.first.CompareAndSwap(object.Nil, waiter) || w.first.Load() == waiter {
		return nil
	}
	if w.others.Load() == nil {
		w.others.CompareAndSwap(nil, object.NewSet(t))
	}
	return w.others.Load().Add(t, waiter)
}

func discardWaiter(t *thread, awaited, waiter value) (err error) {
	if w := waitersOf(awaited, waiter); w != nil {
		w.first.CompareAndSwap(waiter, object.Nil)
		if others := w.others.Load(); others != nil {
			_, err = others.Discard(t, waiter)
		}
	}
	return err
}

// frozenWaiters returns a frozenset, or None if there are no waiters.
func (w *waiters) frozenWaiters(t *thread) (value, error) {
	var all []value
	if others := w.others.Load(); others != nil {
		all = others.Keys(t)
	}
	if first := w.first.Load(); !first.IsNil() {
		all = append(all, first)
	}
	if len(all) == 0 {
		return object.None, nil
	}
	set, err := object.NewFrozenSet(t, all)
	if err != nil {
		return object.Nil, err
	}
	return set.Value(), nil
}
