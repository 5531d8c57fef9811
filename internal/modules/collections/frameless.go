package collections

import (
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("collections.deque.append", 2, ops.Frameless{Func: quickAppend(right), Writes: true})
	ops.AddFrameless("collections.deque.appendleft", 2, ops.Frameless{Func: quickAppend(left), Writes: true})
	ops.AddFrameless("collections.deque.pop", 1, ops.Frameless{Func: quickPop(right), Writes: true})
	ops.AddFrameless("collections.deque.popleft", 1, ops.Frameless{Func: quickPop(left), Writes: true})
	ops.AddFrameless("collections.deque.extend", 2, ops.Frameless{Func: quickExtend, Writes: true})
	ops.AddFrameless("collections.deque.__getitem__", 2, ops.Frameless{Func: quickDequeItem})
	ops.AddFrameless("collections._deque_iterator.__next__", 1, ops.Frameless{Func: quickNextInDeque, Advances: true})
	ops.AddFrameless("collections._deque_reverse_iterator.__next__", 1, ops.Frameless{Func: quickNextInDeque, Advances: true})
	ops.AddFrameless("collections.defaultdict.__missing__", 2, ops.Frameless{Func: quickMissing, Writes: true})
	ops.AddFrameless("collections.OrderedDict.move_to_end", 2, ops.Frameless{Func: quickMoveToEnd, Writes: true})
	collection.DequeRuns = dequeRuns
}

// ownedDeque returns v if it is a plain deque that t may write with no lock, or else nil.
func ownedDeque(t *object.Thread, v object.Value) *deque {
	if v.Is(dequeType) && t.MayWrite(&dequeOf(v).lock) {
		return dequeOf(v)
	}
	return nil
}

// readableDeque is ownedDeque for reading.
func readableDeque(t *object.Thread, v object.Value) *deque {
	if v.Is(dequeType) && t.MayRead(&dequeOf(v).lock) {
		return dequeOf(v)
	}
	return nil
}

func quickAppend(side end) ops.FramelessFunc {
	return func(t *object.Thread, v, item, _, _ object.Value) object.Value {
		d := ownedDeque(t, v)
		if d == nil {
			return object.Nil
		}
		d.add(side, item)
		d.published.Store(d.len())
		return object.None
	}
}

func quickExtend(t *object.Thread, v, iterable, _, _ object.Value) object.Value {
	d := ownedDeque(t, v)
	items, ok := object.StableItems(t, iterable)
	if d == nil || !ok {
		return object.Nil
	}
	for _, item := range items {
		d.add(right, item)
	}
	d.published.Store(d.len())
	return object.None
}

func quickPop(side end) ops.FramelessFunc {
	return func(t *object.Thread, v, _, _, _ object.Value) object.Value {
		d := ownedDeque(t, v)
		if d == nil || d.len() == 0 {
			return object.Nil
		}
		item := d.pop(side)
		d.published.Store(d.len())
		return item
	}
}

func quickDequeItem(t *object.Thread, v, index, _, _ object.Value) object.Value {
	if d := readableDeque(t, v); d != nil && index.IsSmall() {
		if i, err := d.resolve(index.Small()); err == nil {
			return *d.at(i)
		}
	}
	return object.Nil
}

func dequeRuns(t *object.Thread, v object.Value) (first, second []object.Value, ok bool) {
	d := readableDeque(t, v)
	if d == nil {
		return nil, nil, false
	}
	first = d.slots[d.head:min(d.head+d.len(), len(d.slots))]
	return first, d.slots[:d.len()-len(first)], true
}

func quickMissing(t *object.Thread, v, key, _, _ object.Value) object.Value {
	if !v.Is(defaultDictType) {
		return object.Nil
	}
	d := object.Unchecked[defaultDict](v)
	switch factory := d.factory.Load(); factory {
	case object.ListType.Value(), object.IntType.Value(), object.FloatType.Value(), object.SetType.Value(), object.DictType.Value():
		value, _ := object.Call0(t, factory) // these cannot fail
		return d.SetDefaultSimple(t, key, value)
	}
	return object.Nil
}

func quickMoveToEnd(t *object.Thread, v, key, _, _ object.Value) object.Value {
	if v.IsA(orderedDictType) {
		if value, _ := dictOf(v).MoveToEndSimple(t, key); !value.IsNil() {
			return object.None
		}
	}
	return object.Nil
}

func quickNextInDeque(t *object.Thread, v, _, _, _ object.Value) object.Value {
	// Threads that shared an iterator would share its deque, which then has no owner.
	if !v.Is(dequeIteratorType) && !v.Is(dequeReverseIteratorType) || !t.MayWrite(&object.Unchecked[dequeIterator](v).deque.lock) {
		return object.Nil
	}
	item, changed := object.Unchecked[dequeIterator](v).next()
	if item.IsNil() && !changed {
		return ops.Ended
	}
	return item
}
