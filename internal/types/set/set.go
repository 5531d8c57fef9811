// Package set is the Python face of set and frozenset.
package set

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// The shapes of object.Set's algebra.
type (
	combination = func(s *object.Set, t *object.Thread, iterable object.Value) (*object.Set, error)
	change      = func(s *object.Set, t *object.Thread, iterable object.Value) error
	relation    = func(s *object.Set, t *object.Thread, iterable object.Value) (bool, error)
)

func init() {
	slots := object.Slots{Repr: repr, Len: length, Compare: compare, Iter: iterate, Snapshot: snapshot, Contains: contains}
	slots.Binary[object.Or] = operator(union)
	slots.Binary[object.And] = operator((*object.Set).Intersection)
	slots.Binary[object.Sub] = operator((*object.Set).Difference)
	slots.Binary[object.Xor] = operator((*object.Set).SymmetricDifference)

	object.FrozenSetType.Define(object.Spec{
		Doc: "An immutable, unordered collection of the distinct items of an iterable.", Slots: slots,
		Members: func() []object.Member {
			return append(commonMembers(), bind.New(bind.Raw("frozenset($type, iterable=(), /)", constructFrozen)))
		},
	})

	slots.Inplace[object.Or] = inplaceOperator((*object.Set).Update)
	slots.Inplace[object.And] = inplaceOperator(func(s *object.Set, t *object.Thread, other object.Value) error {
		return s.IntersectionUpdate(t, other)
	})
	slots.Inplace[object.Sub] = inplaceOperator((*object.Set).DifferenceUpdate)
	slots.Inplace[object.Xor] = inplaceOperator((*object.Set).SymmetricDifferenceUpdate)
	object.SetType.Define(object.Spec{
		Doc: "A mutable, unordered collection of the distinct items of an iterable.", Slots: slots,
		Members: func() []object.Member { return append(commonMembers(), mutatingMembers()...) },
	})
}

func commonMembers() []object.Member {
	return []object.Member{
		bind.F1("copy($self, /)", clone).Doc("Return a set with the same items."),
		bind.F2("union($self, /, *others)", combineAll(union, (*object.Set).Update)).Doc("Return the items that are in this set or in any of the others."),
		bind.F2("intersection($self, /, *others)", intersectAll).Doc("Return the items that are in this set and in all of the others."),
		bind.F2("difference($self, /, *others)", combineAll((*object.Set).Difference, (*object.Set).DifferenceUpdate)).Doc("Return the items that are in none of the others."),
		bind.F2("symmetric_difference($self, other, /)", func(t *object.Thread, s *object.Set, other object.Value) (object.Value, error) {
			return valueOf(s.SymmetricDifference(t, other))
		}).Doc("Return the items that are in one of the two but not in both."),
		bind.F2("isdisjoint($self, other, /)", test((*object.Set).IsDisjoint)).Doc("Return whether the two have no item in common."),
		bind.F2("issubset($self, other, /)", test((*object.Set).IsSubset)).Doc("Return whether other has every item of this set."),
		bind.F2("issuperset($self, other, /)", test((*object.Set).IsSuperset)).Doc("Return whether this set has every item of other."),
		bind.F1("__reduce__($self, /)", reduce),
		bind.F1("__sizeof__($self, /)", func(_ *object.Thread, s *object.Set) (object.Value, error) {
			return collection.SizeOf(s.Value(), s.StorageSize())
		}),
		bind.ClassGetItem(),
	}
}

func setOf(v object.Value) *object.Set { return object.Unchecked[object.Set](v) }

func valueOf(s *object.Set, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func constructFrozen(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls, args, err := collection.NewArgs(object.FrozenSetType, args, kw, 0, 1)
	if err != nil {
		return object.Nil, err
	}
	if len(args) == 1 && cls == object.FrozenSetType && args[0].Is(cls) {
		return args[0], nil
	}
	s := object.NewSetOf(t, cls)
	if len(args) == 1 {
		err = s.Update(t, args[0])
	}
	return s.Value(), err
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	keys, name := setOf(v).Keys(t), v.TypeName()
	return collection.GuardedRepr(t, v, name+"(...)", func(b *collection.Text) {
		switch items := collection.ItemsOf(keys); {
		case len(keys) == 0:
			b.Add(name).Add("()")
		case v.Is(object.SetType):
			b.Add("{").Items(items).Add("}")
		default:
			b.Add(name).Add("({").Items(items).Add("})")
		}
	})
}

func length(_ *object.Thread, v object.Value) (int, error) { return setOf(v).Len(), nil }

func snapshot(t *object.Thread, v object.Value) []object.Value { return setOf(v).Keys(t) }

func contains(t *object.Thread, v, key object.Value) (bool, error) { return setOf(v).Contains(t, key) }

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	other, ok := object.AsSet(b)
	if !ok {
		return object.NotImplemented, nil
	}
	order := setOf(a).Len() - other.Len()
	if op.IsEquality() && order != 0 || !op.IsEquality() && !op.Holds(order) {
		return object.Bool(op == object.Ne), nil
	}
	if op == object.Gt || op == object.Ge {
		a, b = b, a
	}
	subset, err := setOf(b).IsSuperset(t, a)
	return object.Bool(subset != (op == object.Ne)), err
}

func operator(combine combination) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		left, leftOK := object.AsSet(a)
		if _, rightOK := object.AsSet(b); !leftOK || !rightOK {
			return object.NotImplemented, nil
		}
		return valueOf(combine(left, t, b))
	}
}

func union(s *object.Set, t *object.Thread, iterable object.Value) (*object.Set, error) {
	result := s.Copy(t)
	if iterable == s.Value() {
		return result, nil
	}
	return result, result.Update(t, iterable)
}

// combineAll returns a method that combines with its first argument, and updates by the others.
func combineAll(combine combination, update change) func(*object.Thread, *object.Set, *object.Tuple) (object.Value, error) {
	return func(t *object.Thread, s *object.Set, others *object.Tuple) (object.Value, error) {
		if others.Len() == 0 {
			return s.Copy(t).Value(), nil
		}
		result, err := combine(s, t, others.At(0))
		for i := 1; err == nil && i < others.Len(); i++ {
			err = update(result, t, others.At(i))
		}
		return valueOf(result, err)
	}
}

func intersectAll(t *object.Thread, s *object.Set, others *object.Tuple) (_ object.Value, err error) {
	if others.Len() == 0 {
		s = s.Copy(t)
	}
	for i := 0; err == nil && i < others.Len(); i++ {
		s, err = s.Intersection(t, others.At(i))
	}
	return valueOf(s, err)
}

func test(related relation) func(*object.Thread, *object.Set, object.Value) (object.Value, error) {
	return func(t *object.Thread, s *object.Set, other object.Value) (object.Value, error) {
		holds, err := related(s, t, other)
		return object.Bool(holds), err
	}
}

func clone(t *object.Thread, s *object.Set) (object.Value, error) {
	if s.Type() == object.FrozenSetType {
		return s.Value(), nil
	}
	return s.Copy(t).Value(), nil
}

func reduce(t *object.Thread, s *object.Set) (object.Value, error) {
	keys, err := object.ToList(t, s.Value())
	if err != nil {
		return object.Nil, err
	}
	state, err := collection.State(t, s.Value())
	if err != nil {
		return object.Nil, err
	}
	return collection.Tuple(s.Type().Value(), collection.Tuple(keys.Value()), state), nil
}
