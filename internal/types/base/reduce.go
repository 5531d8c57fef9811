package base

import "github.com/gorgon-py/gorgon/internal/object"

var (
	nameCopyreg       = object.Intern("copyreg")
	nameOldReduce     = object.Intern("_reduce_ex")
	nameNewObj        = object.Intern("__newobj__")
	nameNewObjEx      = object.Intern("__newobj_ex__")
	nameFindSlotNames = object.Intern("_slotnames")
	nameGetNewArgs    = object.Intern("__getnewargs__")
	nameGetNewArgsEx  = object.Intern("__getnewargs_ex__")
	nameGetState      = object.Intern("__getstate__")
	nameItems         = object.Intern("items")
	nameReduce        = object.Intern("__reduce__")
	nameSlotNames     = object.Intern("__slotnames__")
)

func fromCopyreg(t *object.Thread, name *object.Str) (object.Value, error) {
	if helper := object.OwnAttr(t.Runtime.Modules.GetStr(nameCopyreg).OrNone(), name); !helper.IsNil() {
		return helper, nil
	}
	return object.ImportFrom(t, nameCopyreg.String(), name.String())
}

func callCopyreg(t *object.Thread, name *object.Str, args ...object.Value) (object.Value, error) {
	helper, err := fromCopyreg(t, name)
	if err != nil {
		return object.Nil, err
	}
	return object.Call(t, helper, args...)
}

func reduce(t *object.Thread, v object.Value) (object.Value, error) {
	return callCopyreg(t, nameOldReduce, v, object.Int(0))
}

func reduceEx(t *object.Thread, v object.Value, protocol int32) (object.Value, error) {
	switch {
	case !v.Type().InheritsFromGo(object.ObjectType, nameReduce):
		return object.CallMethod(t, v, nameReduce)
	case protocol < 2:
		return callCopyreg(t, nameOldReduce, v, object.Int(int(protocol)))
	case !v.Type().Instantiable():
		return object.Nil, cannotPickle(v)
	}
	return reduceToNew(t, v)
}

func cannotPickle(v object.Value) error {
	return object.TypeError.Errorf("cannot pickle '%s' object", v.TypeName())
}

// reduceToNew describes v as a call of its class's __new__, as PEP 307 lays out.
func reduceToNew(t *object.Thread, v object.Value) (object.Value, error) {
	args, kwargs, err := newArguments(t, v)
	if err != nil {
		return object.Nil, err
	}
	helper, helperArgs := nameNewObj, append(make([]object.Value, 0, 8), v.Type().Value())
	if kwargs != nil && kwargs.Len() > 0 {
		helper, helperArgs = nameNewObjEx, append(helperArgs, args.Value(), kwargs.Value())
	} else if args != nil {
		helperArgs = append(helperArgs, args.Items()...)
	}
	construct, err := fromCopyreg(t, helper)
	if err != nil {
		return object.Nil, err
	}
	state, err := stateOf(t, v, args != nil || v.IsA(object.ListType) || v.IsA(object.DictType))
	if err != nil {
		return object.Nil, err
	}
	items, pairs, err := contents(t, v)
	return object.NewTuple(construct, object.NewTuple(helperArgs...).Value(), state, items, pairs).Value(), err
}

// contents returns iterators over the items of a list and the pairs of a dict, or None.
func contents(t *object.Thread, v object.Value) (items, pairs object.Value, err error) {
	items, pairs = object.None, object.None
	if v.IsA(object.ListType) {
		items, err = object.Iter(t, v)
	} else if v.IsA(object.DictType) {
		if pairs, err = object.CallMethod(t, v, nameItems); err == nil {
			pairs, err = object.Iter(t, pairs)
		}
	}
	return items, pairs, err
}

// newArguments returns what v asks to have passed to __new__; either may be nil.
func newArguments(t *object.Thread, v object.Value) (*object.Tuple, *object.Dict, error) {
	both, err := object.CallSpecial(t, v, nameGetNewArgsEx)
	if err != nil {
		return nil, nil, err
	}
	if !both.IsNil() {
		return splitNewArguments(both)
	}
	result, err := object.CallSpecial(t, v, nameGetNewArgs)
	if err != nil || result.IsNil() {
		return nil, nil, err
	}
	args, ok := object.AsTuple(result)
	if !ok {
		err = object.TypeError.Errorf("__getnewargs__ should return a tuple, not '%s'", result.TypeName())
	}
	return args, nil, err
}

func splitNewArguments(both object.Value) (*object.Tuple, *object.Dict, error) {
	pair, ok := object.AsTuple(both)
	if !ok {
		return nil, nil, object.TypeError.Errorf("__getnewargs_ex__ should return a tuple, not '%s'", both.TypeName())
	}
	if pair.Len() != 2 {
		return nil, nil, object.ValueError.Errorf("__getnewargs_ex__ should return a tuple of len 2, not %d", pair.Len())
	}
	args, ok := object.AsTuple(pair.At(0))
	if !ok {
		return nil, nil, object.TypeError.Errorf("first item of the tuple returned by __getnewargs_ex__ must be a tuple, not '%s'", pair.At(0).TypeName())
	}
	kwargs, ok := object.AsDict(pair.At(1))
	if !ok {
		return nil, nil, object.TypeError.Errorf("second item of the tuple returned by __getnewargs_ex__ must be a dict, not '%s'", pair.At(1).TypeName())
	}
	return args, kwargs, nil
}

// stateOf calls v's __getstate__. object's own cannot see what a Go struct
// holds, so it will do only if that is saved in some other way.
func stateOf(t *object.Thread, v object.Value, structIsSaved bool) (object.Value, error) {
	if typ := v.Type(); typ.IsPlain() && typ.HasGenericGetAttr() && typ.InheritsFromGo(object.ObjectType, nameGetState) && object.OwnAttr(v, nameGetState).IsNil() {
		return getState(t, v)
	}
	method, err := object.GetAttr(t, v, nameGetState)
	if err != nil {
		return object.Nil, err
	}
	if b, ok := object.AsBuiltin(method); ok && b.Owner == object.ObjectType && b.Name == nameGetState && b.Self == v {
		if !structIsSaved && !v.Type().IsPlain() {
			return object.Nil, cannotPickle(v)
		}
	}
	return object.Call(t, method)
}

func getState(t *object.Thread, v object.Value) (object.Value, error) {
	state := object.None
	if v.Type().Has(object.HasDict) {
		if d := object.InstanceDict(t, v); d.Len() > 0 {
			state = d.Value()
		}
	}
	slots, err := slotValues(t, v)
	if err != nil || slots == nil || slots.Len() == 0 {
		return state, err
	}
	return object.NewTuple(state, slots.Value()).Value(), nil
}

// slotValues returns nil if the class has no slots.
func slotValues(t *object.Thread, v object.Value) (*object.Dict, error) {
	names, err := slotNames(t, v.Type())
	if err != nil || names.Len() == 0 {
		return nil, err
	}
	values := object.NewDict(t)
	for i, count := 0, names.Len(); i < count; i++ {
		name, err := object.AttrName(names.Get(i).OrNone())
		if err != nil {
			return nil, err
		}
		x, err := object.LookupAttr(t, v, name)
		if err != nil {
			return nil, err
		}
		if !x.IsNil() {
			values.SetStr(t, name, x)
		}
		if names.Len() != count {
			return nil, object.RuntimeError.Errorf("__slotnames__ changed size during iteration")
		}
	}
	return values, nil
}

func slotNames(t *object.Thread, cls *object.Type) (*object.List, error) {
	if !cls.Has(object.Heap) {
		return object.NewList(t), nil
	}
	names := cls.Dict().GetStr(nameSlotNames)
	if names.IsNil() {
		var err error
		if names, err = callCopyreg(t, nameFindSlotNames, cls.Value()); err != nil {
			return nil, err
		}
	}
	if names.IsNone() {
		return object.NewList(t), nil
	}
	list, ok := object.AsList(names)
	if !ok {
		return nil, object.TypeError.Errorf("%s.__slotnames__ should be a list or None, not %s", cls.Name(), names.TypeName())
	}
	return list, nil
}
