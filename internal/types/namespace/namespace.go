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
				bind.Init(bind.Raw("SimpleNamespace($self, mapping_or_iterable=(), /, **kwargs)", initNamespace)),
				bind.F1("__reduce__($self, /)", reduce).Doc("Helper for pickle."),
				bind.F3("__replace__($self, /, *args, **changes)", replace).Doc("Return a copy with some attributes changed."),
				bind.FixedDictAttr(),
			}
		},
	})
}

func initNamespace(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	initial, values := object.SplitArgs(args[1:], kw)
	err := object.CheckArgCount("SimpleNamespace", len(initial), 0, 1)
	if err == nil && len(initial) == 1 {
		err = update(t, args[0], initial[0])
	}
	for i := 0; err == nil && i < len(values); i++ {
		object.SetOwnAttr(t, args[0], object.Unchecked[object.Str](kw.At(i)), values[i])
	}
	return object.None, err
}

func update(t *object.Thread, self, source object.Value) error {
	given, err := object.Call(t, object.DictType.Value(), source)
	if err != nil {
		return err
	}
	for key := range object.Unchecked[object.Dict](given).All {
		if !object.IsStr(key) {
			return object.TypeError.Errorf("keywords must be strings")
		}
	}
	return object.InstanceDict(t, self).Merge(t, given)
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
