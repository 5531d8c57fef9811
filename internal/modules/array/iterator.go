package array

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type iterator struct {
	object.Header
	array object.Field // Nil once exhausted
	index object.Word
}

var iteratorType = object.NewType[iterator]("array.arrayiterator", object.ObjectType, 0)

func init() {
	iteratorType.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: next, Fill: fill},
		Members: func() []object.Member {
			return []object.Member{
				bind.F1("__reduce__($self, /)", reduceIterator),
				bind.F2("__setstate__($self, state, /)", setIteratorState),
			}
		},
	})
}

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	return (&iterator{Header: iteratorType.ObjectHeader(), array: object.FieldOf(v)}).Value(), nil
}

func next(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[iterator](v)
	a, i := it.array.Load(), it.index.Load()
	if a.IsNil() {
		return object.Nil, nil
	}
	it.index.Store(i + 1)
	item, err := arrayOf(a).peek(i)
	if item.IsNil() && err == nil {
		it.array.Store(object.Nil)
	}
	return item, err
}

func fill(_ *object.Thread, v object.Value, into []object.Value) (n int) {
	it := object.Unchecked[iterator](v)
	if v, i := it.array.Load(), it.index.Load(); !v.IsNil() && !arrayOf(v).isText() {
		a := arrayOf(v)
		data := a.storage.Bytes()
		n = max(min(len(into), a.count(data)-i), 0)
		object.UnpackItems(into[:n], a.item, data, i*a.size(), a.size())
		it.index.Store(i + n)
	}
	return n
}

func reduceIterator(t *object.Thread, it *iterator) (object.Value, error) {
	iter, err := collection.Builtin(t, "iter")
	if err != nil {
		return object.Nil, err
	}
	a := it.array.Load()
	if a.IsNil() {
		return object.NewTuple(iter, object.NewTuple(object.EmptyTuple.Value()).Value()).Value(), nil
	}
	return object.NewTuple(iter, object.NewTuple(a).Value(), object.Int(it.index.Load())).Value(), nil
}

func setIteratorState(t *object.Thread, it *iterator, index int) (object.Value, error) {
	if a := it.array.Load(); !a.IsNil() {
		n, _ := length(t, a)
		it.index.Store(min(max(index, 0), n))
	}
	return object.None, nil
}
