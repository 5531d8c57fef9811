// Package iterator gives the iterators over sequences their length hints and pickling.
package iterator

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	for _, typ := range []*object.Type{object.ListIteratorType, object.ListReverseIteratorType, object.TupleIteratorType, object.SeqIteratorType} {
		typ.Define(object.Spec{Members: func() []object.Member {
			return []object.Member{
				bind.F1("__length_hint__($self, /)", lengthHint),
				bind.F1("__reduce__($self, /)", reduce),
				bind.F2("__setstate__($self, state, /)", setState),
			}
		}})
	}
}

func isBackward(it *object.SeqIterator) bool { return it.Type() == object.ListReverseIteratorType }

// storedLength returns the length of a list or tuple, whatever its __len__ says.
func storedLength(seq object.Value) int {
	if list, ok := object.AsList(seq); ok {
		return list.Len()
	}
	return object.Unchecked[object.Tuple](seq).Len()
}

func lengthHint(t *object.Thread, it *object.SeqIterator) (object.Value, error) {
	switch seq, i := it.Seq.Load(), it.Index.Load(); {
	case seq.IsNil():
		return object.Int(0), nil
	case it.Type() == object.SeqIteratorType:
		if seq.Type().Slots().Len == nil {
			return object.NotImplemented, nil
		}
		n, err := object.Len(t, seq)
		return object.Int(max(n-i, 0)), err
	case i < 0 || i >= storedLength(seq):
		return object.Int(0), nil
	case isBackward(it):
		return object.Int(i + 1), nil
	default:
		return object.Int(storedLength(seq) - i), nil
	}
}

func reduce(t *object.Thread, it *object.SeqIterator) (object.Value, error) {
	name := "iter"
	if isBackward(it) {
		name = "reversed"
	}
	maker, err := collection.Builtin(t, name)
	if err != nil {
		return object.Nil, err
	}
	if seq := it.Seq.Load(); !seq.IsNil() {
		return collection.Tuple(maker, collection.Tuple(seq), object.Int(it.Index.Load())), nil
	}
	empty := object.EmptyTuple.Value()
	if isBackward(it) || it.Type() == object.ListIteratorType {
		empty = object.NewList(t).Value()
	}
	return collection.Tuple(maker, collection.Tuple(empty)), nil
}

func setState(_ *object.Thread, it *object.SeqIterator, state object.Value) (object.Value, error) {
	i, err := collection.StateIndex(state)
	switch seq := it.Seq.Load(); {
	case err != nil || seq.IsNil():
	case it.Type() == object.SeqIteratorType:
		it.Index.Store(max(i, 0))
	case isBackward(it):
		it.Index.Store(min(max(i, -1), storedLength(seq)-1))
	case it.Type() == object.ListIteratorType:
		it.Index.Store(min(max(i, -1), storedLength(seq)))
	default:
		it.Index.Store(min(max(i, 0), storedLength(seq)))
	}
	return object.None, err
}
