package dict

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type iterator struct {
	object.Header
	dict      object.Ref[object.Dict] // nil once exhausted
	pos       object.Word
	remaining object.Word
	length    object.Word // what the dict's must stay, or -1 once it hasn't
	part      object.DictPart
	backward  bool
	used      int32 // of the table when a backward iterator was made; one with fewer is a later one
}

var (
	iteratorTypes        = iteratorTypesNamed("dict_")
	reverseIteratorTypes = iteratorTypesNamed("dict_reverse")
)

func iteratorTypesNamed(prefix string) (types [3]*object.Type) {
	for part, name := range []string{"key", "value", "item"} {
		types[part] = object.NewType[iterator](prefix+name+"iterator", object.ObjectType, 0)
	}
	return types
}

func init() {
	for part := range iteratorTypes {
		spec := object.Spec{Slots: object.Slots{Iter: object.Self, Next: next}, Members: iteratorMembers}
		if object.DictPart(part) == object.DictItems {
			spec.Slots.NextPair = nextPair
		}
		iteratorTypes[part].Define(spec)
		reverseIteratorTypes[part].Define(spec)
	}
}

func iteratorMembers() []object.Member {
	return []object.Member{
		bind.F1("__length_hint__($self, /)", lengthHint),
		bind.F1("__reduce__($self, /)", reduceIterator),
	}
}

func newIterator(d *object.Dict, part object.DictPart) object.Value {
	it, n := object.NewWords[iterator](), object.WordOf(d.Len())
	it.Header, it.dict, it.remaining, it.length, it.part = iteratorTypes[part].ObjectHeader(), object.RefOf(d), n, n, part
	return it.Value()
}

func newReverseIterator(t *object.Thread, d *object.Dict, part object.DictPart) object.Value {
	n, end := object.WordOf(d.Len()), object.WordOf(d.End(t))
	return (&iterator{reverseIteratorTypes[part].ObjectHeader(), object.RefOf(d), end, n, n, part, true, int32(d.Table().Used())}).Value()
}

func next(t *object.Thread, v object.Value) (object.Value, error) {
	key, value, err := nextPair(t, v)
	if key.IsNil() {
		return object.Nil, err
	}
	return object.Unchecked[iterator](v).part.Of(object.Pair{Key: key, Value: value}), nil
}

func nextPair(_ *object.Thread, v object.Value) (key, value object.Value, err error) {
	it := object.Unchecked[iterator](v)
	d := it.dict.Load()
	if d == nil {
		return key, value, nil
	}
	if d.Len() != it.length.Load() {
		it.length.Store(-1)
		return key, value, object.RuntimeError.Errorf("dictionary changed size during iteration")
	}
	var pair object.Pair
	pos, remaining := it.pos.Load(), it.remaining.Load()
	if !it.backward {
		pair, pos = d.Next(pos)
	} else if remaining < d.Len() || int(it.used) <= d.Table().Used() {
		pair, pos = d.Previous(pos)
	}
	if pair.Key.IsNil() || remaining == 0 {
		if it.dict.Store(nil); !pair.Key.IsNil() {
			err = object.RuntimeError.Errorf("dictionary keys changed during iteration")
		}
		return key, value, err
	}
	it.remaining.Store(remaining - 1)
	it.pos.Store(pos)
	return pair.Key, pair.Value, nil
}

func lengthHint(_ *object.Thread, it *iterator) (object.Value, error) {
	if d := it.dict.Load(); d != nil && d.Len() == it.length.Load() {
		return object.Int(it.remaining.Load()), nil
	}
	return object.Int(0), nil
}

func reduceIterator(t *object.Thread, it *iterator) (object.Value, error) {
	spare := &iterator{Header: it.Type().ObjectHeader(), part: it.part, backward: it.backward, used: it.used}
	spare.dict.Store(it.dict.Load())
	spare.pos.Store(it.pos.Load())
	spare.remaining.Store(it.remaining.Load())
	spare.length.Store(it.length.Load())
	return collection.ReduceByCopy(t, spare.Value())
}
