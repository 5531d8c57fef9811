package set

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type iterator struct {
	object.Header
	set       object.Ref[object.Set] // nil once exhausted
	cursor    object.SetCursor
	remaining object.Word
	length    object.Word // what the set's must stay, or -1 once it hasn't
}

var iteratorType = object.NewType[iterator]("set_iterator", object.ObjectType, 0)

func init() {
	iteratorType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: next},
		Members: func() []object.Member {
			return []object.Member{
				bind.F1("__length_hint__($self, /)", lengthHint),
				bind.F1("__reduce__($self, /)", reduceIterator),
			}
		},
	})
}

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	it, n := object.NewPlain[iterator](iteratorType), object.WordOf(setOf(v).Len())
	it.set, it.remaining, it.length = object.RefOf(setOf(v)), n, n
	return it.Value(), nil
}

func next(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[iterator](v)
	key, changed := it.next()
	if changed {
		it.length.Store(-1)
		return object.Nil, object.RuntimeError.Errorf("Set changed size during iteration")
	}
	return key, nil
}

// next returns a key, or Nil at the end or if the set's size has changed.
func (it *iterator) next() (key object.Value, changed bool) {
	s := it.set.Load()
	if s == nil || s.Len() != it.length.Load() {
		return object.Nil, s != nil
	}
	if key = s.Next(&it.cursor); key.IsNil() {
		it.set.Store(nil)
	}
	it.remaining.Store(it.remaining.Load() - 1)
	return key, false
}

func lengthHint(_ *object.Thread, it *iterator) (object.Value, error) {
	if s := it.set.Load(); s != nil && s.Len() == it.length.Load() {
		return object.Int(max(it.remaining.Load(), 0)), nil
	}
	return object.Int(0), nil
}

func reduceIterator(t *object.Thread, it *iterator) (object.Value, error) {
	spare := &iterator{Header: iteratorType.ObjectHeader(), cursor: it.cursor.Copy()}
	spare.set.Store(it.set.Load())
	spare.length.Store(it.length.Load())
	return collection.ReduceByCopy(t, spare.Value())
}
