// Package base defines the methods of object, and the types of None, Ellipsis and NotImplemented.
package base

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameAbstractMethods = object.Intern("__abstractmethods__")
	nameClass           = object.Intern("__class__")
	nameDict            = object.Intern("__dict__")
	nameInit            = object.Intern("__init__")
	nameNew             = object.Intern("__new__")
)

func init() {
	object.ObjectType.Define(object.Spec{
		Doc:   "The base class of the class hierarchy.\n\nCalling it with no arguments makes an object that has no attributes of its\nown and cannot be given any.\n",
		Slots: object.Slots{Repr: repr, Str: str, Compare: compare},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("object($type, *args, **kwargs)", newObject)),
				bind.Init(bind.Raw("object($self, /, *args, **kwargs)", initObject)),
				bind.F2("__reduce_ex__($self, protocol, /)", reduceEx).Doc("Helper for pickle."),
				bind.F1("__reduce__($self, /)", reduce).Doc("Helper for pickle."),
				bind.F1("__getstate__($self, /)", getState).Doc("Helper for pickle."),
				bind.F2("__subclasshook__($type, object, /)", subclassHook).Doc("Lets an abstract class decide issubclass(); NotImplemented leaves it to the usual rules."),
				bind.F1("__init_subclass__($type, /)", initSubclass).Doc("Called when a class is subclassed. It does nothing unless overridden."),
				bind.F2("__format__($self, format_spec, /)", format).Doc("Return str(self); format_spec must be empty."),
				bind.F1("__sizeof__($self, /)", sizeOf).Doc("Return the size of the object in bytes."),
				bind.F1("__dir__($self, /)", dir).Doc("List the attributes of the object and of its class."),
				bind.GetSet("__class__", getClass, setClass).Doc("object class"),
			}
		},
	})
}

func newObject(t *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	cls := object.Unchecked[object.Type](args[0])
	if len(args) > 1 {
		if !cls.InheritsFromGo(object.ObjectType, nameNew) {
			return object.Nil, object.TypeError.Errorf("object.__new__() takes exactly one argument (the type to instantiate)")
		}
		if cls.InheritsFromGo(object.ObjectType, nameInit) {
			return object.Nil, object.TypeError.Errorf("%s() takes no arguments", cls.Name())
		}
	}
	if cls.Has(object.Abstract) {
		return object.Nil, abstractError(t, cls)
	}
	return object.Alloc(t, cls), nil
}

func abstractError(t *object.Thread, cls *object.Type) error {
	var names []string
	err := object.Each(t, cls.Dict().GetStr(nameAbstractMethods).OrNone(), func(item object.Value) error {
		name, ok := object.AsStr(item)
		if !ok {
			return object.TypeError.Errorf("sequence item %d: expected str instance, %s found", len(names), item.TypeName())
		}
		names = append(names, name.String())
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(names)
	return object.TypeError.Errorf("Can't instantiate abstract class %s without an implementation for abstract method%s '%s'",
		cls.Name(), object.Plural(len(names)), strings.Join(names, "', '"))
}

func initObject(_ *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
	const complaint = "%s.__init__() takes exactly one argument (the instance to initialize)"
	switch cls := args[0].Type(); {
	case len(args) == 1:
	case !cls.InheritsFromGo(object.ObjectType, nameInit):
		return object.Nil, object.TypeError.Errorf(complaint, "object")
	case cls.InheritsFromGo(object.ObjectType, nameNew):
		return object.Nil, object.TypeError.Errorf(complaint, cls.Name())
	}
	return object.None, nil
}

func repr(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.DefaultRepr(v).Value(), nil
}

func str(t *object.Thread, v object.Value) (object.Value, error) {
	if own := v.Type().Slots().Repr; own != nil {
		return own(t, v)
	}
	return repr(t, v)
}

func compare(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	switch own := a.Type().Slots().Compare; {
	case op == object.Eq && a == b:
		return object.True, nil
	case op == object.Ne && own != nil:
		equal, err := own(t, a, b, object.Eq)
		if err != nil || equal == object.NotImplemented {
			return equal, err
		}
		truth, err := object.Truth(t, equal)
		return object.Bool(!truth), err
	}
	return object.NotImplemented, nil
}

func subclassHook(_ *object.Thread, _, _ object.Value) (object.Value, error) {
	return object.NotImplemented, nil
}

func initSubclass(*object.Thread, object.Value) (object.Value, error) { return object.None, nil }

func format(t *object.Thread, v object.Value, spec *object.Str) (object.Value, error) {
	if spec.Len() > 0 {
		return object.Nil, object.TypeError.Errorf("unsupported format string passed to %s.__format__", v.TypeName())
	}
	s, err := object.StrOf(t, v)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func sizeOf(_ *object.Thread, v object.Value) (object.Value, error) {
	return object.Int(v.Type().InstanceSize()), nil
}

func dir(t *object.Thread, v object.Value) (object.Value, error) {
	own, err := object.LookupAttr(t, v, nameDict)
	if err != nil {
		return object.Nil, err
	}
	names := object.NewDict(t)
	if d, ok := object.AsDict(own.OrNone()); ok {
		names = d.Copy(t)
	}
	class, err := object.LookupAttr(t, v, nameClass)
	if err != nil {
		return object.Nil, err
	}
	return object.ListAttributes(t, names, class)
}

func getClass(_ *object.Thread, v object.Value) (object.Value, error) { return v.Type().Value(), nil }

func setClass(t *object.Thread, v, x object.Value) error {
	if x.IsNil() {
		return object.TypeError.Errorf("can't delete __class__ attribute")
	}
	cls, ok := object.AsType(x)
	if !ok {
		return object.TypeError.Errorf("__class__ must be set to a class, not '%s' object", x.TypeName())
	}
	if err := object.Hooks.Audit(t, "object.__setattr__", v, nameClass.Value(), x); err != nil {
		return err
	}
	old := v.Type()
	bothModules := old.IsSubtype(object.ModuleType) && cls.IsSubtype(object.ModuleType)
	if !bothModules && (!old.Has(object.Heap) || !cls.Has(object.Heap)) {
		return object.TypeError.Errorf("__class__ assignment only supported for mutable types or ModuleType subclasses")
	}
	if !old.Interchangeable(cls) {
		return object.TypeError.Errorf("__class__ assignment: '%s' object layout differs from '%s'", cls.Name(), old.Name())
	}
	object.SetClass(t, v, cls)
	return nil
}
