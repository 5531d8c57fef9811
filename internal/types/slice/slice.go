// Package slice gives slice its operators and methods.
package slice

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.SliceType.Define(object.Spec{
		Doc:   "slice(stop)\nslice(start, stop[, step])\n\nThe bounds of a subscript such as a[start:stop:step].",
		Slots: object.Slots{Repr: repr, Hash: hash, Compare: compare},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.F4("slice($type, start, stop=?, step=None, /)", newSlice)),
				bind.F2("indices($self, object, /)", indices),
				bind.F1("__reduce__($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
					return object.NewTuple(object.SliceType.Value(), bounds(v).Value()).Value(), nil
				}),
				bind.ReadOnly("start", func(s *object.Slice) object.Value { return s.Start }),
				bind.ReadOnly("stop", func(s *object.Slice) object.Value { return s.Stop }),
				bind.ReadOnly("step", func(s *object.Slice) object.Value { return s.Step }),
			}
		},
	})
}

func newSlice(_ *object.Thread, _ *object.Type, start, stop, step object.Value) (object.Value, error) {
	if stop.IsNil() {
		start, stop = object.None, start
	}
	return object.NewSlice(start, stop, step).Value(), nil
}

func bounds(v object.Value) *object.Tuple {
	s := object.Unchecked[object.Slice](v)
	return object.NewTuple(s.Start, s.Stop, s.Step)
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[object.Slice](v)
	return object.Sprintf(t, "slice(%v, %v, %v)", s.Start, s.Stop, s.Step)
}

func hash(t *object.Thread, v object.Value) (int64, error) {
	return object.HashItems(t, bounds(v).Items())
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !b.Is(object.SliceType) {
		return object.NotImplemented, nil
	}
	return object.Compare(t, bounds(a).Value(), bounds(b).Value(), op)
}

func indices(t *object.Thread, s *object.Slice, length object.Value) (object.Value, error) {
	length, err := object.Index(t, length)
	if err != nil {
		return object.Nil, err
	}
	if object.Sign(length) < 0 {
		return object.Nil, object.ValueError.Errorf("length should not be negative")
	}
	start, stop, step, err := s.Indices(t, object.BigOf(length))
	if err != nil {
		return object.Nil, err
	}
	return object.NewTuple(object.Big(start), object.Big(stop), object.Big(step)).Value(), nil
}
