package alias

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// typeAlias is what a type statement makes.
type typeAlias struct {
	object.Header
	name   *object.Str
	params *object.Tuple
	target lazy
	// module is Nil if it is that of the function that evaluates target.
	module value
}

var typeAliasType = object.NewType[typeAlias]("typing.TypeAliasType", object.ObjectType, object.MappingOnly)

func init() {
	slots := object.Slots{
		Repr:    func(_ *thread, v value) (value, error) { return object.Unchecked[typeAlias](v).name.Value(), nil },
		GetItem: typeAliasGetItem, Iter: iterUnpacked,
	}
	slots.Binary[object.Or] = typeOr
	typeAliasType.Define(object.Spec{Doc: "An alias made by a type statement, whose value is evaluated on demand.", Slots: slots, Members: typeAliasMembers})
}

func typeAliasMembers() []object.Member {
	return append(lazyMembers("value", object.None, func(a *typeAlias) *lazy { return &a.target }),
		bind.New(bind.F4("typealias($type, /, name, value, *, type_params=())", newTypeAlias)),
		bind.F1("__reduce__($self, /)", func(_ *thread, a *typeAlias) (value, error) { return a.name.Value(), nil }),
		bind.ReadOnly("__name__", func(a *typeAlias) value { return a.name.Value() }),
		bind.Getter("__type_params__", func(_ *thread, a *typeAlias) (value, error) { return a.params.Value(), nil }),
		bind.Getter("__parameters__", func(t *thread, a *typeAlias) (value, error) { return unpackVariadics(t, a.params) }),
		bind.Getter("__module__", func(t *thread, a *typeAlias) (value, error) {
			if a.module.IsNil() {
				return object.GetAttr(t, a.target.evaluate.Load(), nameModule)
			}
			return a.module, nil
		}),
	)
}

func newTypeAlias(t *thread, cls *object.Type, name *object.Str, target, params value) (value, error) {
	list, ok := object.AsTuple(params)
	if !ok {
		return object.Nil, object.TypeError.Errorf("type_params must be a tuple")
	}
	a := &typeAlias{Header: cls.ObjectHeader(), name: name, params: list, module: callerModule(t)}
	a.target.result.Store(target)
	return a.Value(), checkTypeParams(t, list)
}

func asTypeParam(v value) (*typeParam, bool) {
	if v.Is(typeVarType) || v.Is(paramSpecType) || v.Is(typeVarTupleType) {
		return object.Unchecked[typeParam](v), true
	}
	return nil, false
}

func checkTypeParams(t *thread, params *object.Tuple) error {
	sawDefault := false
	for _, v := range params.Items() {
		p, ok := asTypeParam(v)
		if !ok {
			return object.Raisef(t, object.TypeError, "Expected a type param, got %v", v)
		}
		if sawDefault && !p.hasDefault() {
			return object.Raisef(t, object.TypeError, "non-default type parameter '%v' follows default type parameter", v)
		}
		sawDefault = p.hasDefault()
	}
	return nil
}

func typeAliasGetItem(t *thread, v, item value) (value, error) {
	if object.Unchecked[typeAlias](v).params.Len() == 0 {
		return object.Nil, object.TypeError.Errorf("Only generic type aliases are subscriptable")
	}
	return newGenericAlias(t, genericAliasType, v, item)
}

// unpack is typing.Unpack[v].
func unpack(t *thread, v value) (value, error) {
	form, err := object.ImportFrom(t, "typing", "Unpack")
	if err != nil {
		return object.Nil, err
	}
	return object.GetItem(t, form, v)
}

// iterUnpacked makes *v mean Unpack[v].
func iterUnpacked(t *thread, v value) (value, error) {
	unpacked, err := unpack(t, v)
	if err != nil {
		return object.Nil, err
	}
	return object.Iter(t, tuple(unpacked))
}

// unpackVariadics returns params with each TypeVarTuple unpacked.
func unpackVariadics(t *thread, params *object.Tuple) (_ value, err error) {
	result := object.NewTuple(params.Items()...)
	for i, p := range params.Items() {
		if p.Is(typeVarTupleType) {
			if result.Items()[i], err = unpack(t, p); err != nil {
				return object.Nil, err
			}
		}
	}
	return result.Value(), nil
}
