package dict

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	for i, typ := range object.DictViewTypes {
		setLike := object.DictPart(i) != object.DictValues
		slots := object.Slots{Repr: viewRepr, Len: viewLength, Iter: iterateView, Snapshot: viewSnapshot}
		if setLike {
			slots.Contains, slots.Compare = viewContains, compareView
			slots.Binary[object.And], slots.Binary[object.Xor] = viewIntersection, viewSymmetricDifference
			slots.Binary[object.Or] = viewOperator((*object.Set).Update)
			slots.Binary[object.Sub] = viewOperator((*object.Set).DifferenceUpdate)
		}
		typ.Define(object.Spec{Slots: slots, Members: func() []object.Member { return viewMembers(setLike) }})
	}
}

func viewMembers(setLike bool) []object.Member {
	members := []object.Member{
		bind.F1("__reversed__($self, /)", func(t *object.Thread, view *object.DictView) (object.Value, error) {
			return newReverseIterator(t, view.Dict, view.Part), nil
		}),
		bind.Getter("mapping", func(_ *object.Thread, view *object.DictView) (object.Value, error) {
			return object.NewMappingProxy(view.Dict.Value()), nil
		}).Doc("A read-only proxy of the dict."),
	}
	if setLike {
		members = append(members, bind.F2("isdisjoint($self, other, /)", viewIsDisjoint).Doc("Return whether the view has no item of an iterable."))
	}
	return members
}

func viewMaker(part object.DictPart) func(*object.Thread, *object.Dict) (object.Value, error) {
	return func(_ *object.Thread, d *object.Dict) (object.Value, error) { return newView(d, part), nil }
}

func newView(d *object.Dict, part object.DictPart) object.Value {
	view := object.NewWords[object.DictView]()
	view.Header, view.Dict, view.Part = object.DictViewTypes[part].ObjectHeader(), d, part
	return view.Value()
}

func viewOf(v object.Value) *object.DictView { return object.Unchecked[object.DictView](v) }

func isView(v object.Value, part object.DictPart) bool { return object.DictViewTypes[part].Accepts(v) }

func isSetLikeView(v object.Value) bool {
	return isView(v, object.DictKeys) || isView(v, object.DictItems)
}

func isSetLike(v object.Value) bool {
	_, isSet := object.AsSet(v)
	return isSet || isSetLikeView(v)
}

func viewRepr(t *object.Thread, v object.Value) (object.Value, error) {
	items, err := object.Collect(t, v)
	if err != nil {
		return object.Nil, err
	}
	return collection.GuardedRepr(t, v, "...", func(b *collection.Text) {
		b.Add(v.TypeName()).Add("([").Items(collection.ItemsOf(items)).Add("])")
	})
}

func viewLength(_ *object.Thread, v object.Value) (int, error) { return viewOf(v).Dict.Len(), nil }

func iterateView(_ *object.Thread, v object.Value) (object.Value, error) {
	return newIterator(viewOf(v).Dict, viewOf(v).Part), nil
}

func viewSnapshot(t *object.Thread, v object.Value) []object.Value {
	return viewOf(v).Part.Snapshot(t, viewOf(v).Dict)
}

func viewContains(t *object.Thread, v, x object.Value) (bool, error) {
	view := viewOf(v)
	if view.Part == object.DictKeys {
		return contains(t, view.Dict.Value(), x)
	}
	pair, ok := object.AsTuple(x)
	if !ok || pair.Len() != 2 {
		return false, nil
	}
	value, err := view.Dict.Get(t, pair.At(0))
	if err != nil || value.IsNil() {
		return false, err
	}
	return object.Equal(t, value, pair.At(1))
}

// everyIs reports whether the presence in container of every item of an iterable is as wanted.
func everyIs(t *object.Thread, iterable, container object.Value, wanted bool) (bool, error) {
	exception, err := object.Seek(t, iterable, object.None, func(item object.Value) (bool, error) {
		found, err := object.Contains(t, container, item)
		return found != wanted, err
	})
	return !exception, err
}

func compareView(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !isSetLike(b) {
		return object.NotImplemented, nil
	}
	n, err := object.Len(t, b)
	if err != nil {
		return object.Nil, err
	}
	order := viewOf(a).Dict.Len() - n
	if op.IsEquality() && order != 0 || !op.IsEquality() && !op.Holds(order) {
		return object.Bool(op == object.Ne), nil
	}
	if op == object.Gt || op == object.Ge {
		a, b = b, a
	}
	subset, err := everyIs(t, a, b, true)
	return object.Bool(subset != (op == object.Ne)), err
}

func viewIsDisjoint(t *object.Thread, view, other object.Value) (object.Value, error) {
	if isSetLike(other) {
		if n, err := object.Len(t, other); err != nil {
			return object.Nil, err
		} else if n > viewOf(view).Dict.Len() {
			view, other = other, view
		}
	}
	disjoint, err := everyIs(t, other, view, false)
	return object.Bool(disjoint), err
}

// viewOperator returns an operator that makes a set of its left operand, and applies update.
func viewOperator(update func(*object.Set, *object.Thread, object.Value) error) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if a.Is(object.DictViewTypes[object.DictKeys]) && viewOf(a).Dict.Type() == object.DictType {
			a = viewOf(a).Dict.Value() // whose hashes are known
		}
		result := object.NewSet(t)
		if err := result.Update(t, a); err != nil {
			return object.Nil, err
		}
		return result.Value(), update(result, t, b)
	}
}

// addWhere adds the items of an iterable whose presence in a view is as wanted.
func addWhere(t *object.Thread, result *object.Set, iterable, view object.Value, wanted bool) error {
	return object.EachAtOnce(t, iterable, func(item object.Value) error {
		found, err := viewContains(t, view, item)
		if err == nil && found == wanted {
			err = result.Add(t, item)
		}
		return err
	})
}

func viewIntersection(t *object.Thread, view, other object.Value) (object.Value, error) {
	if !isSetLikeView(view) || isSetLikeView(other) && viewOf(other).Dict.Len() > viewOf(view).Dict.Len() {
		view, other = other, view
	}
	if s, ok := object.AsSet(other); ok && other.Is(object.SetType) && viewOf(view).Dict.Len() <= s.Len() {
		result, err := s.Intersection(t, view)
		if err != nil {
			return object.Nil, err
		}
		return result.Value(), nil
	}
	if keys := object.DictViewTypes[object.DictKeys]; view.Is(keys) && other.Is(keys) {
		result, err := viewOf(other).Dict.CommonKeys(t, viewOf(view).Dict)
		if err != nil {
			return object.Nil, err
		}
		return result.Value(), nil
	}
	result := object.NewSet(t)
	return result.Value(), addWhere(t, result, other, view, true)
}

func viewSymmetricDifference(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !isView(a, object.DictItems) || !isView(b, object.DictItems) {
		return viewOperator((*object.Set).SymmetricDifferenceUpdate)(t, a, b)
	}
	// The pairs that both have need not be hashable.
	result := object.NewSet(t)
	if err := addWhere(t, result, b, a, false); err != nil {
		return object.Nil, err
	}
	return result.Value(), addWhere(t, result, a, b, false)
}
