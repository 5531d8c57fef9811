// Package tuple is the Python face of tuple.
package tuple

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("tuple.count", 2, ops.Frameless{Func: collection.QuickCount})
	object.TupleType.Define(object.Spec{
		Doc: "An immutable sequence: empty, or holding the items of an iterable.",
		Slots: object.Slots{
			Repr: repr, Hash: hash, Len: length, Compare: compare, Iter: iterate, Snapshot: snapshot,
			Contains: contains, GetItem: getItem, Concat: concat, Repeat: repeat,
		},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("tuple($type, iterable=(), /)", construct)),
				bind.F2("count($self, value, /)", count).Doc("Return how many items equal value."),
				bind.F4("index($self, value, start=0, stop=sys.maxsize, /)", index).Doc("Return the position of the first item that equals value, or raise ValueError."),
				bind.F1("__getnewargs__($self, /)", newArgs),
				bind.ClassGetItem(),
			}
		},
	})
}

func tupleOf(v object.Value) *object.Tuple { return object.Unchecked[object.Tuple](v) }

func construct(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls, args, err := collection.NewArgs(object.TupleType, args, kw, 0, 1)
	tuple := object.EmptyTuple
	if err == nil && len(args) > 0 {
		tuple, err = object.ToTuple(t, args[0])
	}
	if err != nil {
		return object.Nil, err
	}
	if cls != object.TupleType {
		tuple = object.NewTupleOf(t, cls, tuple.Items())
	}
	return tuple.Value(), nil
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	return collection.GuardedRepr(t, v, "(...)", func(b *collection.Text) {
		if b.Add("(").Items(tupleOf(v).Get); tupleOf(v).Len() == 1 {
			b.Add(",")
		}
		b.Add(")")
	})
}

func hash(t *object.Thread, v object.Value) (int64, error) {
	return tupleOf(v).Hash(t)
}

func length(_ *object.Thread, v object.Value) (int, error) { return tupleOf(v).Len(), nil }

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if order, ok := object.QuickOrder(a, b); ok {
		return object.Bool(op.Holds(order)), nil
	}
	other, ok := object.AsTuple(b)
	if !ok {
		return object.NotImplemented, nil
	}
	return collection.Compare(t, tupleOf(a).Get, other.Get, op)
}

func iterate(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.NewSeqIterator(object.TupleIteratorType, v), nil
}

func snapshot(_ *object.Thread, v object.Value) []object.Value { return tupleOf(v).Items() }

func contains(t *object.Thread, v, x object.Value) (bool, error) {
	if i, sure := object.QuickIndex(tupleOf(v).Items(), x); sure {
		return i < tupleOf(v).Len(), nil
	}
	return collection.Contains(t, tupleOf(v).Get, x)
}

func getItem(t *object.Thread, v, key object.Value) (object.Value, error) {
	tuple := tupleOf(v)
	if slice, ok := object.AsSlice(key); ok {
		return getSlice(t, tuple, slice)
	}
	i, err := collection.Position(t, key, "tuple")
	if err != nil {
		return object.Nil, err
	}
	if i < 0 {
		i += tuple.Len()
	}
	if item := tuple.Get(i); !item.IsNil() {
		return item, nil
	}
	return object.Nil, object.IndexError.Errorf("tuple index out of range")
}

func getSlice(t *object.Thread, tuple *object.Tuple, slice *object.Slice) (object.Value, error) {
	span, err := slice.Unpack(t)
	if err != nil {
		return object.Nil, err
	}
	n := span.Clip(tuple.Len())
	if n == tuple.Len() && span.Step == 1 && tuple.Type() == object.TupleType {
		return tuple.Value(), nil
	}
	result := object.MakeTuple(n)
	collection.Select(result.Items(), tuple.Items(), span)
	return result.Value(), nil
}

func concat(t *object.Thread, a, b object.Value) (object.Value, error) {
	left := tupleOf(a)
	right, ok := object.AsTuple(b)
	switch {
	case !ok:
		return object.Nil, object.TypeError.Errorf(`can only concatenate tuple (not "%s") to tuple`, b.TypeName())
	case left.Len() == 0 && b.Is(object.TupleType):
		return b, nil
	case right.Len() == 0 && a.Is(object.TupleType):
		return a, nil
	case left.Len()+right.Len() > min(object.MaxItems, t.Runtime.MaxAlloc/8):
		return object.Nil, object.NoMemory()
	}
	result := object.MakeTuple(left.Len() + right.Len())
	copy(result.Items()[copy(result.Items(), left.Items()):], right.Items())
	return result.Value(), nil
}

func repeat(_ *object.Thread, v object.Value, times int) (object.Value, error) {
	if times == 1 && v.Is(object.TupleType) {
		return v, nil
	}
	n, err := collection.RepeatedLength(tupleOf(v).Len(), times)
	result := object.MakeTuple(n)
	collection.Repeat(result.Items(), tupleOf(v).Items())
	return result.Value(), err
}

func count(t *object.Thread, tuple *object.Tuple, x object.Value) (object.Value, error) {
	return collection.Count(t, tuple.Get, x)
}

func index(t *object.Thread, tuple *object.Tuple, x object.Value, start, stop collection.Bound) (object.Value, error) {
	i, err := collection.Find(t, tuple.Get, x, start.In(tuple.Len()), stop.In(tuple.Len()))
	if i < 0 {
		err = object.ValueError.Errorf("tuple.index(x): x not in tuple")
	}
	return object.Int(i), err
}

func newArgs(_ *object.Thread, tuple *object.Tuple) (object.Value, error) {
	return collection.Tuple(collection.Tuple(tuple.Items()...)), nil
}
