package collections

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type dequeIterator struct {
	object.Header
	deque           *deque
	backward        bool
	changes, length int // the deque's, at the start
	remaining       object.Word
}

var (
	dequeIteratorType        = object.NewType[dequeIterator]("collections._deque_iterator", object.ObjectType, 0)
	dequeReverseIteratorType = object.NewType[dequeIterator]("collections._deque_reverse_iterator", object.ObjectType, 0)
)

func init() {
	for _, typ := range []*object.Type{dequeIteratorType, dequeReverseIteratorType} {
		typ.Define(object.Spec{Slots: object.Slots{Iter: object.Self, Next: nextInDeque}, Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F3(typ.ShortName().String()+"($type, deque, index=0, /)", newDequeIterator)),
				bind.F1("__length_hint__($self, /)", func(_ *object.Thread, it *dequeIterator) (object.Value, error) {
					return object.Int(it.remaining.Load()), nil
				}),
				bind.F1("__reduce__($self, /)", func(_ *object.Thread, it *dequeIterator) (object.Value, error) {
					return collection.Tuple(typ.Value(), collection.Tuple(it.deque.Value(), object.Int(it.length-it.remaining.Load()))), nil
				}),
			}
		}})
	}
}

func iterateDeque(t *object.Thread, v object.Value) (object.Value, error) {
	return newDequeIterator(t, dequeIteratorType, dequeOf(v), 0)
}

func newDequeIterator(t *object.Thread, cls *object.Type, d *deque, skip int) (object.Value, error) {
	t.Acquire(&d.lock)
	defer t.Release(&d.lock)
	remaining := object.WordOf(d.len() - min(max(skip, 0), d.len()))
	return (&dequeIterator{cls.ObjectHeader(), d, cls == dequeReverseIteratorType, d.changes, d.len(), remaining}).Value(), nil
}

func nextInDeque(t *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[dequeIterator](v)
	t.Acquire(&it.deque.lock)
	item, changed := it.next()
	if t.Release(&it.deque.lock); changed {
		it.remaining.Store(0)
		return object.Nil, mutatedError(object.RuntimeError)
	}
	return item, nil
}

// next needs a deque that no other thread is writing.
func (it *dequeIterator) next() (item object.Value, changed bool) {
	remaining := it.remaining.Load()
	if it.deque.changes != it.changes && (remaining > 0 || !it.backward) {
		return object.Nil, true
	} else if remaining == 0 {
		return object.Nil, false
	}
	it.remaining.Store(remaining - 1)
	if it.backward {
		return *it.deque.at(remaining - 1), false
	}
	return *it.deque.at(it.length - remaining), false
}
