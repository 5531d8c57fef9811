// Package ranges gives range and its iterators their operators and methods.
package ranges

import (
	"math/big"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RangeType.Define(object.Spec{
		Doc: "range(stop) -> range object\nrange(start, stop[, step]) -> range object\n\n" +
			"The ints from start, in steps of step, up to but not including stop.",
		Slots: object.Slots{
			Repr: repr, Hash: hash, Compare: compare, Bool: truth,
			Len: length, GetItem: getItem, Contains: contains, Iter: iterate,
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("range($type, /, *args)", newRange)),
				bind.F2("count($self, object, /)", count),
				bind.F2("index($self, object, /)", index),
				bind.F1("__reversed__($self, /)", reversed),
				bind.F1("__reduce__($self, /)", func(_ *object.Thread, r *object.Range) (object.Value, error) {
					return object.NewTuple(object.RangeType.Value(), object.NewTuple(r.Start, r.Stop, r.Step).Value()).Value(), nil
				}),
				bind.ReadOnly("start", func(r *object.Range) object.Value { return r.Start }),
				bind.ReadOnly("stop", func(r *object.Range) object.Value { return r.Stop }),
				bind.ReadOnly("step", func(r *object.Range) object.Value { return r.Step }),
			}
		},
	})
}

var zero, one = object.Int(0), object.Int(1)

func rangeOf(v object.Value) *object.Range { return object.Unchecked[object.Range](v) }

func newRange(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw != nil {
		return object.Nil, object.TypeError.Errorf("range() takes no keyword arguments")
	}
	args = args[1:]
	err := object.CheckArgCount("range", len(args), 1, 3)
	bounds := [3]object.Value{zero, zero, one}
	for i := 0; i < len(args) && err == nil; i++ {
		bounds[i], err = object.Index(t, args[i])
	}
	if err != nil {
		return object.Nil, err
	}
	if len(args) == 1 {
		bounds[0], bounds[1] = zero, bounds[0]
	}
	if bounds[2] == zero {
		return object.Nil, object.ValueError.Errorf("range() arg 3 must not be zero")
	}
	return makeRange(bounds[0], bounds[1], bounds[2]).Value(), nil
}

func makeRange(start, stop, step object.Value) *object.Range {
	return &object.Range{Header: object.RangeType.ObjectHeader(), Start: start, Stop: stop, Step: step, Length: countSteps(start, stop, step)}
}

func countSteps(start, stop, step object.Value) object.Value {
	if start.IsSmall() && stop.IsSmall() && step.IsSmall() {
		steps := stop.Small() - start.Small()
		if step != one {
			steps = -int(arith.FloorDiv(int64(-steps), int64(step.Small())))
		}
		return object.Int(max(steps, 0))
	}
	var steps, rest big.Int
	arith.SetDivMod(&steps, &rest, new(big.Int).Sub(object.BigOf(start), object.BigOf(stop)), object.BigOf(step))
	if steps.Sign() >= 0 {
		return zero
	}
	return object.Big(steps.Neg(&steps))
}

// advance is start + steps*step, for ints.
func advance(start, steps, step object.Value) object.Value {
	if start.IsSmall() && steps.IsSmall() && step.IsSmall() {
		if offset, ok := arith.Mul(int64(steps.Small()), int64(step.Small())); ok && offset >= object.MinSmall && offset <= object.MaxSmall {
			return object.Int(start.Small() + int(offset))
		}
	}
	x := new(big.Int).Mul(object.BigOf(steps), object.BigOf(step))
	return object.Big(x.Add(x, object.BigOf(start)))
}

func less(a, b object.Value) bool {
	if a.IsSmall() && b.IsSmall() {
		return a.Small() < b.Small()
	}
	return object.BigOf(a).Cmp(object.BigOf(b)) < 0
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	r := rangeOf(v)
	if r.Step == one {
		return object.Sprintf(t, "range(%v, %v)", r.Start, r.Stop)
	}
	return object.Sprintf(t, "range(%v, %v, %v)", r.Start, r.Stop, r.Step)
}

// identity is what tells a range's sequence from any other's.
func identity(v object.Value) *object.Tuple {
	switch r := rangeOf(v); r.Length {
	case zero:
		return object.NewTuple(zero, object.None, object.None)
	case one:
		return object.NewTuple(one, r.Start, object.None)
	default:
		return object.NewTuple(r.Length, r.Start, r.Step)
	}
}

func hash(t *object.Thread, v object.Value) (int64, error) {
	return object.HashItems(t, identity(v).Items())
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !b.Is(object.RangeType) || !op.IsEquality() {
		return object.NotImplemented, nil
	}
	return object.Compare(t, identity(a).Value(), identity(b).Value(), op)
}

func truth(_ *object.Thread, v object.Value) (bool, error) { return rangeOf(v).Length != zero, nil }

func length(_ *object.Thread, v object.Value) (int, error) {
	if n, ok := object.AsInt64(rangeOf(v).Length); ok {
		return int(n), nil
	}
	return 0, object.OverflowError.Errorf("Python int too large to convert to C ssize_t")
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	r := rangeOf(v)
	if s, ok := object.AsSlice(key); ok {
		return subrange(t, r, s)
	}
	if !object.HasIndex(key) {
		return object.Nil, object.TypeError.Errorf("range indices must be integers or slices, not %s", key.TypeName())
	}
	i, err := object.Index(t, key)
	if err != nil {
		return object.Nil, err
	}
	if object.Sign(i) < 0 {
		i = advance(i, r.Length, one)
	}
	if object.Sign(i) < 0 || !less(i, r.Length) {
		return object.Nil, object.IndexError.Errorf("range object index out of range")
	}
	return advance(r.Start, i, r.Step), nil
}

func subrange(t *object.Thread, r *object.Range, s *object.Slice) (object.Value, error) {
	if r.Length.IsSmall() && (s.Step.IsNone() || s.Step.IsSmall()) {
		span, err := s.Unpack(t)
		if err != nil {
			return object.Nil, err
		}
		span.Clip(r.Length.Small())
		return pick(r, object.Int(span.Start), object.Int(span.Stop), object.Int(span.Step)), nil
	}
	start, stop, step, err := s.Indices(t, object.BigOf(r.Length))
	if err != nil {
		return object.Nil, err
	}
	return pick(r, object.Big(start), object.Big(stop), object.Big(step)), nil
}

// pick returns the items of r at the positions in range(start, stop, step).
func pick(r *object.Range, start, stop, step object.Value) object.Value {
	return makeRange(advance(r.Start, start, r.Step), advance(r.Start, stop, r.Step), advance(zero, step, r.Step)).Value()
}

// isPlainInt reports whether v's equality with ints is arithmetic.
func isPlainInt(v object.Value) bool { return v.Is(object.IntType) || v.Is(object.BoolType) }

// position returns the index of the int x, or Nil.
func position(r *object.Range, x object.Value) object.Value {
	i := countSteps(r.Start, x, r.Step)
	if item := advance(r.Start, i, r.Step); !less(i, r.Length) || less(item, x) || less(x, item) {
		return object.Nil
	}
	return i
}

// search visits the positions of the items that equal x, until visit returns an error.
func search(t *object.Thread, r *object.Range, x object.Value, visit func(i object.Value) error) error {
	i := zero
	return object.Each(t, r.Value(), func(item object.Value) error {
		equal, err := object.Equal(t, item, x)
		if equal && err == nil {
			err = visit(i)
		}
		i = advance(i, one, one)
		return err
	})
}

func find(t *object.Thread, r *object.Range, x object.Value) (found object.Value, err error) {
	if isPlainInt(x) {
		return position(r, x), nil
	}
	return findByEquality(t, r, x)
}

func findByEquality(t *object.Thread, r *object.Range, x object.Value) (found object.Value, err error) {
	err = search(t, r, x, func(i object.Value) error {
		found = i
		return object.Break
	})
	return found, err
}

func contains(t *object.Thread, v, x object.Value) (bool, error) {
	i, err := find(t, rangeOf(v), x)
	return !i.IsNil(), err
}

func index(t *object.Thread, r *object.Range, x object.Value) (object.Value, error) {
	i, err := find(t, r, x)
	switch {
	case err != nil || !i.IsNil():
		return i, err
	case isPlainInt(x):
		return object.Nil, object.ValueError.Errorf("range.index(x): x not in range")
	}
	return object.Nil, object.ValueError.Errorf("sequence.index(x): x not in sequence")
}

func count(t *object.Thread, r *object.Range, x object.Value) (object.Value, error) {
	if isPlainInt(x) {
		return object.ExactInt(object.Bool(!position(r, x).IsNil())), nil
	}
	n := 0
	err := search(t, r, x, func(object.Value) error {
		n++
		return nil
	})
	return object.Int(n), err
}
