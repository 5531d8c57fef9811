package collections

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// An orderedIterator also notices when keys are moved.
type orderedIterator struct {
	object.Header
	dict           *object.Dict
	order          object.DictOrder
	part           object.DictPart
	backward       bool
	pos, remaining object.Word
}

var (
	orderedIteratorType = object.NewType[orderedIterator]("odict_iterator", object.ObjectType, 0)
	orderedViewTypes    = [...]*object.Type{
		object.NewType[object.DictView]("odict_keys", object.DictViewTypes[object.DictKeys], 0),
		object.NewType[object.DictView]("odict_values", object.DictViewTypes[object.DictValues], 0),
		object.NewType[object.DictView]("odict_items", object.DictViewTypes[object.DictItems], 0),
	}
)

func init() {
	orderedIteratorType.Define(object.Spec{
		Slots:   object.Slots{Iter: object.Self, Next: collection.PairsAsTuples(nextOrdered), NextPair: nextOrdered},
		Members: func() []object.Member { return []object.Member{bind.F1("__reduce__($self, /)", reduceOrderedIterator)} },
	})
	for _, typ := range orderedViewTypes {
		typ.Define(object.Spec{
			Slots: object.Slots{Iter: iterateOrderedView(false), Snapshot: func(t *object.Thread, v object.Value) []object.Value {
				view := object.Unchecked[object.DictView](v)
				return view.Part.Snapshot(t, view.Dict)
			}},
			Members: func() []object.Member {
				return []object.Member{bind.F1("__reversed__($self, /)", iterateOrderedView(true))}
			},
		})
	}
}

func orderedViewMaker(part object.DictPart) func(*object.Thread, *object.Dict) (object.Value, error) {
	return func(_ *object.Thread, d *object.Dict) (object.Value, error) {
		return (&object.DictView{Header: orderedViewTypes[part].ObjectHeader(), Dict: d, Part: part}).Value(), nil
	}
}

func iterateOrderedView(backward bool) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		view := object.Unchecked[object.DictView](v)
		return newOrderedIterator(t, view.Dict, view.Part, backward), nil
	}
}

func newOrderedIterator(t *object.Thread, d *object.Dict, part object.DictPart, backward bool) object.Value {
	it := &orderedIterator{Header: orderedIteratorType.ObjectHeader(), dict: d, order: d.Order(), part: part, backward: backward}
	if it.remaining.Store(d.Len()); backward {
		it.pos.Store(d.End(t))
	}
	return it.Value()
}

func reorderedError() error {
	return object.RuntimeError.Errorf("OrderedDict mutated during iteration")
}

func nextOrdered(_ *object.Thread, v object.Value) (a, b object.Value, err error) {
	it := object.Unchecked[orderedIterator](v)
	remaining := it.remaining.Load()
	if remaining <= 0 {
		return a, b, nil
	}
	step := it.dict.Next
	if it.backward {
		step = it.dict.Previous
	}
	pair, pos := step(it.pos.Load())
	if pair.Key.IsNil() || it.order != it.dict.Order() {
		it.remaining.Store(0)
		return a, b, reorderedError()
	}
	it.pos.Store(pos)
	it.remaining.Store(remaining - 1)
	if it.part == object.DictItems {
		return pair.Key, pair.Value, nil
	}
	return it.part.Of(pair), b, nil
}

func reduceOrderedIterator(t *object.Thread, it *orderedIterator) (object.Value, error) {
	spare := &orderedIterator{
		orderedIteratorType.ObjectHeader(), it.dict, it.order, it.part, it.backward,
		object.WordOf(it.pos.Load()), object.WordOf(it.remaining.Load()),
	}
	return collection.ReduceByCopy(t, spare.Value())
}
