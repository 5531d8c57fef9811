package lifetime

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A batch is the garbage that one round deals with.
type batch []death

type death struct {
	doomed
	callbacks []*object.WeakRef
}

// addCycles puts instances of classes first, oldest first as CPython does. Files
// and generators follow newest first, so that each can still use what it wraps.
func (b *batch) addCycles(garbage []doomed) {
	for _, d := range garbage {
		if d.value.Type().Has(object.Heap) {
			*b = append(*b, death{doomed: d})
		}
	}
	for _, d := range slices.Backward(garbage) {
		if !d.value.Type().Has(object.Heap) {
			*b = append(*b, death{doomed: d})
		}
	}
}

// clearWeakRefs runs while the world is stopped, so that no thread gets an object back through one.
func (b batch) clearWeakRefs(t *object.Thread, m *marking) {
	for i := range b {
		d := &b[i]
		d.callbacks = slices.DeleteFunc(object.ClearWeakRefs(t, d.value), func(r *object.WeakRef) bool { return !m.isLive(r.Value()) })
	}
}

// run calls the finalizers and callbacks, and returns the number of objects.
func (b batch) run(t *object.Thread) int {
	var all []object.Value
	for _, d := range b {
		all = append(all, d.value)
		for _, r := range d.callbacks {
			all = append(all, r.Value())
		}
	}
	// To a search that starts meanwhile, the batch is alive.
	held := t.Push(len(all))
	defer t.Pop(held)
	copy(held, all)
	for _, d := range b {
		if d.inCycle {
			d.callBack(t)
		}
	}
	for _, d := range b {
		if object.FinalizeOnce(t, d.value); !d.inCycle {
			d.callBack(t)
		}
	}
	return len(b)
}

func (d death) callBack(t *object.Thread) {
	for _, r := range d.callbacks {
		r.CallBack(t)
	}
}
