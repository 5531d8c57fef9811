package lifetime

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A batch is the garbage that one round deals with.
type batch struct {
	deaths []death
	// postponed is the garbage that a finalizer of this batch could resurrect.
	postponed []object.Value
}

type death struct {
	value     object.Value
	inCycle   bool
	callbacks []*object.WeakRef
}

func (b *batch) add(n *node) { b.deaths = append(b.deaths, death{value: n.value}) }

// addCycles puts instances of classes first, oldest first as CPython does. Files
// and generators follow newest first, so that each can still use what it wraps.
func (b *batch) addCycles(nodes []*node) {
	for _, n := range nodes {
		if n.value.Type().Has(object.Heap) {
			b.deaths = append(b.deaths, death{value: n.value, inCycle: true})
		}
	}
	for _, n := range slices.Backward(nodes) {
		if !n.value.Type().Has(object.Heap) {
			b.deaths = append(b.deaths, death{value: n.value, inCycle: true})
		}
	}
}

// clearWeakRefs runs while the world is stopped, so that no thread gets an object back through one.
func (b *batch) clearWeakRefs(t *object.Thread, m *marking) {
	for i := range b.deaths {
		d := &b.deaths[i]
		d.callbacks = slices.DeleteFunc(object.ClearWeakRefs(t, d.value), func(r *object.WeakRef) bool { return !m.isLive(r.Value()) })
	}
}

// run calls the finalizers and callbacks, and returns the number of objects.
func (b *batch) run(t *object.Thread) int {
	var all []object.Value
	for _, d := range b.deaths {
		all = append(all, d.value)
		for _, r := range d.callbacks {
			all = append(all, r.Value())
		}
	}
	// To a search that starts meanwhile, the batch is alive.
	held := t.Push(len(all))
	defer t.Pop(held)
	copy(held, all)
	for _, d := range b.deaths {
		if d.inCycle {
			d.callBack(t)
		}
	}
	for _, d := range b.deaths {
		if object.FinalizeOnce(t, d.value); !d.inCycle {
			d.callBack(t)
		}
	}
	return len(b.deaths)
}

func (d death) callBack(t *object.Thread) {
	for _, r := range d.callbacks {
		r.CallBack(t)
	}
}
