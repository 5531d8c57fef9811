package alias

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameParameters     = object.Intern("__parameters__")
	nameSubst          = object.Intern("__typing_subst__")
	namePrepareSubst   = object.Intern("__typing_prepare_subst__")
	nameUnpackedArgs   = object.Intern("__typing_unpacked_tuple_args__")
	nameIsUnpackedPack = object.Intern("__typing_is_unpacked_typevartuple__")
)

const inTypeArguments = " while examining type arguments"

// arguments are the type arguments of an alias or the members of a union.
type arguments struct {
	args *object.Tuple
	// found caches the type parameters in args.
	found object.Ref[object.Tuple]
}

func (a *arguments) parameters(t *thread) (*object.Tuple, error) {
	if a.found.Load() == nil {
		found, err := appendParameters(t, nil, a.args.Items())
		if err != nil {
			return nil, err
		}
		a.found.CompareAndSwap(nil, object.NewTuple(found...))
	}
	return a.found.Load(), nil
}

func (a *arguments) parametersValue(t *thread) (value, error) {
	found, err := a.parameters(t)
	if err != nil {
		return object.Nil, err
	}
	return found.Value(), nil
}

func isClass(v value) bool { return v.IsA(object.TypeType) }

// nestedArguments returns the items of a tuple or list.
func nestedArguments(t *thread, v value) ([]value, bool) {
	if items, ok := object.AsTuple(v); ok {
		return items.Items(), true
	}
	if items, ok := object.AsList(v); ok {
		return items.Snapshot(t), true
	}
	return nil, false
}

// tupleAttr returns the items of an attribute, if v has it and it is a tuple.
func tupleAttr(t *thread, v value, name *object.Str) (items []value, ok bool, err error) {
	attr, err := object.LookupAttr(t, v, name)
	if err != nil || attr.IsNil() || !attr.IsA(object.TupleType) {
		return nil, false, err
	}
	return object.Unchecked[object.Tuple](attr).Items(), true, nil
}

// appendParameters adds the type parameters in args that found lacks.
func appendParameters(t *thread, found, args []value) ([]value, error) {
	if err := t.Enter(inTypeArguments); err != nil {
		return nil, err
	}
	defer t.Leave()
	for _, arg := range args {
		params, err := parametersOf(t, arg)
		if err != nil {
			return nil, err
		}
		for _, p := range params {
			if !slices.Contains(found, p) {
				found = append(found, p)
			}
		}
	}
	return found, nil
}

func parametersOf(t *thread, arg value) ([]value, error) {
	if isClass(arg) { // a bare generic class is not waiting for arguments
		return nil, nil
	}
	if subst, err := object.LookupAttr(t, arg, nameSubst); err != nil || !subst.IsNil() {
		return []value{arg}, err
	}
	if params, ok, err := tupleAttr(t, arg, nameParameters); err != nil || ok {
		return params, err
	}
	items, _ := nestedArguments(t, arg)
	return appendParameters(t, nil, items)
}

// substitution gives each type parameter its argument.
type substitution struct{ params, args []value }

// substitute returns the arguments of owner[item].
func (a *arguments) substitute(t *thread, owner, item value) (*object.Tuple, error) {
	params, err := a.parameters(t)
	if err != nil {
		return nil, err
	}
	if params.Len() == 0 {
		return nil, object.Raisef(t, object.TypeError, "%v is not a generic class", owner)
	}
	args, err := matchArguments(t, owner, params.Items(), item)
	if err != nil {
		return nil, err
	}
	result, err := substitution{params.Items(), args}.applyToAll(t, a.args.Items())
	return object.NewTuple(result...), err
}

// matchArguments turns a subscript into one argument for each parameter.
func matchArguments(t *thread, owner value, params []value, item value) ([]value, error) {
	args, err := spreadFixedTuples(t, asArguments(item).Items())
	if err != nil {
		return nil, err
	}
	for _, p := range params {
		prepare, err := object.LookupAttr(t, p, namePrepareSubst)
		if err == nil && !prepare.IsNilOrNone() {
			if item, err = object.Call(t, prepare, owner, tuple(args...)); err == nil {
				args = asArguments(item).Items()
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if len(args) == len(params) {
		return args, nil
	}
	amount := "few"
	if len(args) > len(params) {
		amount = "many"
	}
	return nil, object.Raisef(t, object.TypeError, "Too %s arguments for %v; actual %d, expected %d", amount, owner, len(args), len(params))
}

// spreadFixedTuples replaces each *tuple[A, B] by A, B.
func spreadFixedTuples(t *thread, args []value) (spread []value, err error) {
	for _, arg := range args {
		var items []value
		var ok bool
		if !isClass(arg) {
			if items, ok, err = tupleAttr(t, arg, nameUnpackedArgs); err != nil {
				return nil, err
			}
		}
		if !ok || len(items) > 0 && items[len(items)-1] == object.Ellipsis {
			items = []value{arg}
		}
		spread = append(spread, items...)
	}
	return spread, nil
}

func (s substitution) applyToAll(t *thread, args []value) (result []value, err error) {
	if err := t.Enter(inTypeArguments); err != nil {
		return nil, err
	}
	defer t.Leave()
	for _, arg := range args {
		if result, err = s.appendApplied(t, result, arg); err != nil {
			return nil, err
		}
	}
	return result, nil
}

func (s substitution) appendApplied(t *thread, result []value, arg value) ([]value, error) {
	if isClass(arg) {
		return append(result, arg), nil
	}
	if items, ok := nestedArguments(t, arg); ok {
		items, err := s.applyToAll(t, items)
		if arg.IsA(object.ListType) {
			return append(result, object.NewList(t, items...).Value()), err
		}
		return append(result, tuple(items...)), err
	}
	marker, err := object.LookupAttr(t, arg, nameIsUnpackedPack)
	if err != nil {
		return nil, err
	}
	spreads, err := object.Truth(t, marker.OrNone())
	if err != nil {
		return nil, err
	}
	applied, err := s.apply(t, arg)
	if err != nil || !spreads {
		return append(result, applied), err
	}
	items, ok := object.AsTuple(applied)
	if !ok {
		return nil, object.TypeError.Errorf("expected __typing_subst__ of %s objects to return a tuple, not %s", arg.Type().FullName(), applied.Type().FullName())
	}
	return append(result, items.Items()...), nil
}

// apply replaces a type parameter, or those inside a generic argument.
func (s substitution) apply(t *thread, arg value) (value, error) {
	subst, err := object.LookupAttr(t, arg, nameSubst)
	if err != nil {
		return object.Nil, err
	}
	if i := slices.Index(s.params, arg); !subst.IsNil() && i >= 0 {
		return object.Call(t, subst, s.args[i])
	}
	inner, _, err := tupleAttr(t, arg, nameParameters)
	if len(inner) == 0 {
		return arg, err
	}
	var args []value
	for _, p := range inner {
		switch i := slices.Index(s.params, p); {
		case i < 0:
			args = append(args, p)
		case p.Type().Slots().Iter != nil: // a TypeVarTuple stands for any number
			args = append(args, asArguments(s.args[i]).Items()...)
		default:
			args = append(args, s.args[i])
		}
	}
	return object.GetItem(t, arg, tuple(args...))
}
