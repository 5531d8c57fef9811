package class

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scope"
	"github.com/gorgon-py/gorgon/internal/text"
)

// additions is what a class adds to the instances of its best base.
type additions struct {
	slots []string // mangled and sorted
	flags object.Flags
}

// addable returns which of a __dict__ and a __weakref__ a subclass of base can add.
func addable(base *object.Type) (flags object.Flags) {
	if !base.Has(object.HasDict) && !base.IsSubtype(object.TypeType) {
		flags |= object.HasDict
	}
	if !base.Has(object.WeakRefable | object.VariableSize) {
		flags |= object.WeakRefable
	}
	return flags
}

func planAdditions(t *object.Thread, className string, bases []*object.Type, base *object.Type, namespace *object.Dict) (added additions, err error) {
	allowed := addable(base)
	declared := namespace.GetStr(nameSlots)
	if declared.IsNil() {
		return additions{flags: allowed}, nil
	}
	items := []object.Value{declared}
	if !object.IsStr(declared) {
		if items, err = object.Collect(t, declared); err != nil {
			return added, err
		}
	}
	if len(items) > 0 && base.Has(object.VariableSize) {
		return added, object.TypeError.Errorf("nonempty __slots__ not supported for subtype of '%s'", base.Name())
	}
	for _, item := range items {
		if err := added.declare(item, className, allowed); err != nil {
			return added, err
		}
	}
	for _, other := range bases {
		for _, flag := range [...]object.Flags{object.HasDict, object.WeakRefable} {
			if other.Has(flag & allowed) {
				added.flags |= flag
			}
		}
	}
	err = added.checkConflicts(namespace)
	slices.Sort(added.slots)
	return added, err
}

func (a *additions) declare(item object.Value, className string, allowed object.Flags) error {
	name, ok := object.AsStr(item)
	switch free := allowed &^ a.flags; {
	case !ok:
		return object.TypeError.Errorf("__slots__ items must be strings, not '%s'", item.TypeName())
	case !text.IsIdentifier(name.String()):
		return object.TypeError.Errorf("__slots__ must be identifiers")
	case name.String() == "__dict__" && free&object.HasDict == 0:
		return object.TypeError.Errorf("__dict__ slot disallowed: we already got one")
	case name.String() == "__dict__":
		a.flags |= object.HasDict
	case name.String() == "__weakref__" && free&object.WeakRefable == 0:
		return object.TypeError.Errorf("__weakref__ slot disallowed: we already got one")
	case name.String() == "__weakref__":
		a.flags |= object.WeakRefable
	default:
		a.slots = append(a.slots, scope.Mangle(className, strings.Clone(name.String())))
	}
	return nil
}

func (a *additions) checkConflicts(namespace *object.Dict) error {
	for _, slot := range a.slots {
		name := object.Intern(slot)
		consumed := name == nameQualName || name == nameClassCell || name == nameClassDictCell
		if !consumed && !namespace.GetStr(name).IsNil() {
			return object.ValueError.Errorf("'%s' in __slots__ conflicts with class variable", slot)
		}
	}
	return nil
}

// describe puts the descriptors for the additions in a new class.
func (a *additions) describe(t *object.Thread, typ *object.Type) {
	if len(a.slots) > 0 {
		typ.SlotNames = object.StrTuple(a.slots...)
	}
	for i, slot := range a.slots {
		name := object.Intern(slot)
		setDefault(t, typ.Dict(), name, object.NewSlotDescriptor(typ, name, typ.Base().NumSlots()+i).Value())
	}
	if a.flags&object.HasDict != 0 {
		setDefault(t, typ.Dict(), nameDict, dictAttr.For(typ))
	}
	if a.flags&object.WeakRefable != 0 {
		setDefault(t, typ.Dict(), nameWeakref, weakrefAttr.For(typ))
	}
}

var (
	dictAttr    = bind.DictAttr().Doc("dictionary for instance variables")
	weakrefAttr = bind.Getter("__weakref__", firstWeakref).Doc("list of weak references to the object")
)

func firstWeakref(t *object.Thread, v object.Value) (object.Value, error) {
	if refs := object.WeakRefsTo(t, v); len(refs) > 0 {
		return refs[0].Value(), nil
	}
	return object.None, nil
}

func setDefault(t *object.Thread, d *object.Dict, name *object.Str, v object.Value) {
	if d.GetStr(name).IsNil() {
		d.SetStr(t, name, v)
	}
}
