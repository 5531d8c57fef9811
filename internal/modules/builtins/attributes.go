package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameDict = object.Intern("__dict__")
	nameDir  = object.Intern("__dir__")
)

func attributeMembers() []object.Member {
	return []object.Member{
		bind.F3("getattr(object, name, default=?, /)", getAttr).Doc("Return the named attribute of an object, or default if it has none."),
		bind.F2("hasattr(obj, name, /)", hasAttr).Doc("Return whether getattr(obj, name) would succeed."),
		bind.F3("setattr(obj, name, value, /)", setAttr).Doc("Set the named attribute of an object."),
		bind.F2("delattr(obj, name, /)", func(t *object.Thread, v, name object.Value) (object.Value, error) {
			return setAttr(t, v, name, object.Nil)
		}).Doc("Delete the named attribute of an object."),
		bind.F1("dir(object=?, /)", dir).Doc("Return the sorted names of an object's attributes, or of the current scope's variables."),
		bind.F1("vars(object=?, /)", vars).Doc("Return object.__dict__, or locals() if there is no argument."),
	}
}

func getAttr(t *object.Thread, v, given, fallback object.Value) (object.Value, error) {
	name, err := object.AttrName(given)
	if err != nil {
		return object.Nil, err
	}
	if fallback.IsNil() {
		return object.GetAttr(t, v, name)
	}
	x, err := object.LookupAttr(t, v, name)
	if x.IsNil() {
		x = fallback
	}
	return x, err
}

func hasAttr(t *object.Thread, v, given object.Value) (object.Value, error) {
	name, err := object.AttrName(given)
	if err != nil {
		return object.Nil, err
	}
	x, err := object.LookupAttr(t, v, name)
	return object.Bool(!x.IsNil()), err
}

func setAttr(t *object.Thread, v, given, x object.Value) (object.Value, error) {
	name, err := object.AttrName(given)
	if err != nil {
		return object.Nil, err
	}
	return object.None, object.SetAttr(t, v, name, x)
}

func dir(t *object.Thread, v object.Value) (object.Value, error) {
	names, err := namesOf(t, v)
	if err != nil {
		return object.Nil, err
	}
	list := object.NewList(t, names...)
	return list.Value(), collection.Sort(t, list.LockedItems(), object.None, false) // nobody else sees list yet
}

func namesOf(t *object.Thread, v object.Value) ([]object.Value, error) {
	if v.IsNil() {
		locals, err := callerLocals(t)
		if err != nil {
			return nil, err
		}
		return object.MappingKeys(t, locals)
	}
	names, err := object.CallSpecial(t, v, nameDir)
	if err != nil {
		return nil, err
	}
	if names.IsNil() {
		return nil, object.TypeError.Errorf("object does not provide __dir__")
	}
	return object.Collect(t, names)
}

func vars(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNil() {
		return callerLocals(t)
	}
	d, err := object.LookupAttr(t, v, nameDict)
	if err == nil && d.IsNil() {
		err = object.TypeError.Errorf("vars() argument must have __dict__ attribute")
	}
	return d, err
}
