// Package class defines type: how classes are made, and their methods and attributes.
package class

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameAbstractMethods = object.Intern("__abstractmethods__")
	nameClassCell       = object.Intern("__classcell__")
	nameClassDictCell   = object.Intern("__classdictcell__")
	nameClassGetItem    = object.Intern("__class_getitem__")
	nameDict            = object.Intern("__dict__")
	nameDoc             = object.Intern("__doc__")
	nameEq              = object.Intern("__eq__")
	nameFirstLineNo     = object.Intern("__firstlineno__")
	nameHash            = object.Intern("__hash__")
	nameInit            = object.Intern("__init__")
	nameInitSubclass    = object.Intern("__init_subclass__")
	nameModule          = object.Intern("__module__")
	nameMRO             = object.Intern("mro")
	nameMROEntries      = object.Intern("__mro_entries__")
	nameName            = object.Intern("__name__")
	nameNew             = object.Intern("__new__")
	nameQualName        = object.Intern("__qualname__")
	nameSetName         = object.Intern("__set_name__")
	nameSlots           = object.Intern("__slots__")
	nameTypeParams      = object.Intern("__type_params__")
	nameWeakref         = object.Intern("__weakref__")
)

func init() {
	slots := object.Slots{Repr: repr, SetAttr: setAttr}
	slots.Binary[object.Or] = func(t *object.Thread, a, b object.Value) (object.Value, error) { return object.Hooks.Union(t, a, b) }
	object.TypeType.Define(object.Spec{
		Doc:   "type(object) -> the object's type\ntype(name, bases, dict, **kwds) -> a new type",
		Slots: slots,
		Members: func() []object.Member {
			return append(attributes(),
				bind.New(bind.Raw("type($type, *args, **kwargs)", newClass)),
				bind.Init(bind.Raw("type($self, /, *args, **kwargs)", initClass)),
				bind.F1("mro($self, /)", mro).Doc("Return a type's method resolution order."),
				bind.F1("__subclasses__($self, /)", subclasses).Doc("Return a list of immediate subclasses."),
				bind.Raw("__prepare__($type, name, bases, /, **kwds)", prepare).Doc("Create the namespace for a class statement."),
				bind.F2("__instancecheck__($self, instance, /)", classCheck(object.PlainIsInstance)).Doc("Check if an object is an instance."),
				bind.F2("__subclasscheck__($self, subclass, /)", classCheck(object.PlainIsSubclass)).Doc("Check if a class is a subclass."),
				bind.F1("__dir__($self, /)", dir).Doc("List the attributes of the class and of its ancestors."),
			)
		},
	})
}

func repr(_ *object.Thread, v object.Value) (object.Value, error) {
	typ := object.Unchecked[object.Type](v)
	name := typ.Name()
	if module, ok := object.AsStr(typ.ModuleName().OrNone()); ok && module.String() != "builtins" {
		name = module.String() + "." + typ.QualName().String()
	}
	return object.NewStr("<class '" + name + "'>").Value(), nil
}

func setAttr(t *object.Thread, v object.Value, name *object.Str, x object.Value) error {
	typ := object.Unchecked[object.Type](v)
	if !typ.Has(object.Heap) {
		return immutable(t, typ, name)
	}
	if found := v.Type().Lookup(name); !found.IsNil() {
		if set := found.Type().Slots().DescrSet; set != nil {
			return set(t, found, v, x)
		}
	}
	if !typ.SetAttr(t, name.Exact(), x) && x.IsNil() {
		return object.NoAttribute(t, v, name)
	}
	return nil
}

func immutable(t *object.Thread, typ *object.Type, name *object.Str) error {
	return object.Raisef(t, object.TypeError, "cannot set %v attribute of immutable type '%s'", name.Value(), typ.Name())
}

func initClass(_ *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	switch positional, _ := object.SplitArgs(args[1:], kw); {
	case len(positional) == 1 && kw != nil:
		return object.Nil, object.TypeError.Errorf("type.__init__() takes no keyword arguments")
	case len(positional) != 1 && len(positional) != 3:
		return object.Nil, object.TypeError.Errorf("type.__init__() takes 1 or 3 arguments")
	}
	return object.None, nil
}

func typeList(t *object.Thread, types []*object.Type) object.Value {
	return object.NewList(t, object.TypeTuple(types).Items()...).Value()
}

func mro(t *object.Thread, typ *object.Type) (object.Value, error) {
	order, err := linearize(typ)
	return typeList(t, order), err
}

func subclasses(t *object.Thread, typ *object.Type) (object.Value, error) {
	return typeList(t, typ.Subclasses(t)), nil
}

func prepare(t *object.Thread, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	return object.NewDict(t).Value(), nil
}

func classCheck(check func(t *object.Thread, v, cls object.Value) (bool, error)) object.BinaryFunc {
	return func(t *object.Thread, cls, v object.Value) (object.Value, error) {
		verdict, err := check(t, v, cls)
		return object.Bool(verdict), err
	}
}

func dir(t *object.Thread, cls object.Value) (object.Value, error) {
	return object.ListAttributes(t, object.NewDict(t), cls)
}
