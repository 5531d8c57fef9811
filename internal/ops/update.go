package ops

import "github.com/gorgon-py/gorgon/internal/object"

// `place += n` on numbers is atomic, as the GIL made it. The store compares the
// place, under its lock, with the value that the sum was computed from. If
// another thread has put a different number there, it is computed again.

// Swapper stores x in a place that should hold old. It returns Nil if it has,
// or else the number that has replaced old.
type Swapper func(old, x object.Value) (object.Value, error)

// Supersedes reports whether an update that started from old must start again from current.
func Supersedes(current, old object.Value) bool {
	return current != old && !current.IsNil() && IsNumber(current)
}

// SwapField is the Swapper of a field whose lock the caller holds.
func SwapField(place *object.Field, old, x object.Value) object.Value {
	if current := place.Load(); Supersedes(current, old) {
		return current
	}
	place.Store(x)
	return object.Nil
}

// SwapInDict is the Swapper of a dict's item.
func SwapInDict(t *object.Thread, d *object.Dict, key, old, x object.Value) (found object.Value, err error) {
	_, err = d.Update(t, key, func(current object.Value) object.Value {
		if Supersedes(current, old) {
			found = current
			return object.Nil
		}
		return x
	})
	return found, err
}

var (
	nameGetItem = object.Intern("__getitem__")
	nameSetItem = object.Intern("__setitem__")
)

// SwapItem is the Swapper of container[key].
func SwapItem(t *object.Thread, container, key, old, x object.Value) (object.Value, error) {
	if d, ok := object.AsDict(container); ok && hasItemsOf(container, object.DictType) {
		return SwapInDict(t, d, key, old, x)
	}
	if l, ok := object.AsList(container); ok && key.IsSmall() && hasItemsOf(container, object.ListType) {
		t.Acquire(&l.Lock)
		items := l.LockedItems()
		if i := fromEnd(key.Small(), len(items)); uint(i) < uint(len(items)) {
			current := SwapField((*object.Field)(&items[i]), old, x)
			t.Release(&l.Lock)
			return current, nil
		}
		t.Release(&l.Lock)
	}
	return object.Nil, object.SetItem(t, container, key, x)
}

// hasItemsOf reports whether v reads and writes items with the methods of base.
func hasItemsOf(v object.Value, base *object.Type) bool {
	typ := v.Type()
	return typ == base || definer(typ, nameGetItem) == base && definer(typ, nameSetItem) == base
}

// Update finishes `place op= n`, given the old value and the result x computed from it.
func Update(t *object.Thread, swap Swapper, old, n, x object.Value, op object.BinaryOp) error {
	for {
		current, err := swap(old, x)
		if current.IsNil() || err != nil {
			return err
		}
		old = current
		if x, err = Binary(t, old, n, op, false); err != nil {
			return err
		}
	}
}
