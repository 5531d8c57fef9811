package ranges

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// longIterator iterates over a range that is too large for object.RangeIterator.
type longIterator struct {
	object.Header
	start, step, length object.Value
	index               object.Field
}

var longIteratorType = object.NewType[longIterator]("longrange_iterator", object.ObjectType, 0)

func init() {
	object.RangeIteratorType.Define(object.Spec{Members: func() []object.Member { return iteratorMembers(remaining, skip) }})
	longIteratorType.Define(object.Spec{
		Slots:   object.Slots{Iter: object.Self, Next: nextLong},
		Members: func() []object.Member { return iteratorMembers(remainingLong, skipLong) },
	})
}

func iteratorMembers[T any](remaining func(*T) *object.Range, skip func(*object.Thread, *T, object.Value) (object.Value, error)) []object.Member {
	return []object.Member{
		bind.F1("__length_hint__($self, /)", func(_ *object.Thread, it *T) (object.Value, error) { return remaining(it).Length, nil }),
		bind.F1("__reduce__($self, /)", func(t *object.Thread, it *T) (object.Value, error) {
			iter, err := collection.Builtin(t, "iter")
			if err != nil {
				return object.Nil, err
			}
			return object.NewTuple(iter, object.NewTuple(remaining(it).Value()).Value(), object.None).Value(), nil
		}),
		bind.F2("__setstate__($self, object, /)", skip),
	}
}

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	r := rangeOf(v)
	return newIterator(r.Start, r.Step, r.Length), nil
}

func reversed(_ *object.Thread, r *object.Range) (object.Value, error) {
	back := advance(zero, r.Step, object.Int(-1))
	return newIterator(advance(advance(r.Start, r.Length, r.Step), one, back), back, r.Length), nil
}

func newIterator(start, step, length object.Value) object.Value {
	first, firstFits := object.AsInt64(start)
	stride, strideFits := object.AsInt64(step)
	n, lengthFits := object.AsInt64(length)
	if _, endFits := object.AsInt64(advance(start, length, step)); firstFits && strideFits && lengthFits && endFits {
		return object.NewRangeIterator(int(first), int(stride), int(n))
	}
	return (&longIterator{longIteratorType.ObjectHeader(), start, step, length, object.FieldOf(zero)}).Value()
}

func tail(start, step, length, index object.Value) *object.Range {
	return makeRange(advance(start, index, step), advance(start, length, step), step)
}

func remaining(it *object.RangeIterator) *object.Range {
	return tail(object.Int(it.Start), object.Int(it.Step), object.Int(it.Length), object.Int(it.Index.Load()))
}

func remainingLong(it *longIterator) *object.Range {
	return tail(it.start, it.step, it.length, it.index.Load())
}

func skip(t *object.Thread, it *object.RangeIterator, state object.Value) (object.Value, error) {
	n, err := object.Size(t, state, object.OverflowError)
	if err != nil {
		return object.Nil, err
	}
	i := it.Index.Load()
	it.Index.Store(i + min(max(n, 0), it.Length-i))
	return object.None, nil
}

func skipLong(_ *object.Thread, it *longIterator, state object.Value) (object.Value, error) {
	if !state.Is(object.IntType) {
		return object.Nil, object.TypeError.Errorf("state must be an int, not %s", state.TypeName())
	}
	if i := advance(it.index.Load(), state, one); less(it.length, i) {
		it.index.Store(it.length)
	} else if object.Sign(state) > 0 {
		it.index.Store(i)
	}
	return object.None, nil
}

func nextLong(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[longIterator](v)
	i := it.index.Load()
	if !less(i, it.length) {
		return object.Nil, nil
	}
	it.index.Store(advance(i, one, one))
	return advance(it.start, i, it.step), nil
}
