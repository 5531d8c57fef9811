// Package namespace defines types.SimpleNamespace.
package namespace

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.NamespaceType.Define(object.Spec{
		Doc:   "A simple attribute-based namespace.",
		Slots: object.Slots{Repr: repr, Compare: compare},
		Members: func() []object.Member {
			return []object.Member{
				bind.NewBlank(),
				bind.Init(bind.F3("SimpleNamespace($self, mapping_or_iterable=(), /, **kwargs)", initNamespace)),
				bind.F1("__reduce__($self, /)", reduce).Doc("Helper for pickle."),
				bind.F3("__replace__($self, /, *args, **changes)", replace).Doc("Return a copy with some attributes changed."),
				bind.FixedDictAttr(),
			}
		},
	})
}

func initNamespace(t *object.Thread, self, initial object.Value, kwargs *object.Dict) (object.Value, error) {
	attrs := object.InstanceDict(t, self)
	if initial != object.EmptyTuple.Value() {
		given, err := object.Call(t, object.DictType.Value(), initial)
		if err != nil {
			return object.Nil, err
		}
		for key := range object.Unchecked[object.Dict](given).All {
			if !object.IsStr(key) {
				return object.Nil, object.TypeError.Errorf("keywords must be strings")
			}
		}
		if err := attrs.Merge(t, given); err != nil {
			return object.Nil, err
		}
	}
	return object.None, attrs.Merge(t, kwargs.Value())
}

func repr(t *object.Thread, v object.Value) (object.Value, error) {
	name := v.TypeName()
	if v.Is(object.NamespaceType) {
		name = "namespace"
	}
	if !t.EnterRepr(v) {
		return object.NewStr(name + "(...)").Value(), nil
	}
	defer t.LeaveRepr()
	var items []string
	for _, pair := range object.InstanceDict(t, v).Pairs(t) {
		if key, ok := object.AsStr(pair.Key); ok && key.Len() > 0 {
			value, err := object.Repr(t, pair.Value)
			if err != nil {
				return object.Nil, err
			}
			items = append(items, key.String()+"="+value.String())
		}
	}
	return object.NewStr(name + "(" + strings.Join(items, ", ") + ")").Value(), nil
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	if !op.IsEquality() || !object.NamespaceType.Accepts(b) {
		return object.NotImplemented, nil
	}
	return object.Compare(t, object.InstanceDict(t, a).Value(), object.InstanceDict(t, b).Value(), op)
}

func reduce(t *object.Thread, v object.Value) (object.Value, error) {
	return object.NewTuple(v.Type().Value(), object.EmptyTuple.Value(), object.InstanceDict(t, v).Value()).Value(), nil
}

func replace(t *object.Thread, v object.Value, args *object.Tuple, changes *object.Dict) (object.Value, error) {
	if args.Len() > 0 {
		return object.Nil, object.TypeError.Errorf("__replace__() takes no positional arguments")
	}
	fresh, err := object.Call(t, v.Type().Value())
	if err != nil {
		return object.Nil, err
	}
	if !object.NamespaceType.Accepts(fresh) {
		return object.Nil, object.TypeError.Errorf("expect types.SimpleNamespace type, but %s() returned '%s' object", v.Type().FullName(), fresh.Type().FullName())
	}
	attrs := object.InstanceDict(t, fresh)
	if err := attrs.Merge(t, object.InstanceDict(t, v).Value()); err != nil {
		return object.Nil, err
	}
	return fresh, attrs.Merge(t, changes.Value())
}
