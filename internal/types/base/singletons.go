package base

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// noneHash is fixed, so that sets which hold None iterate alike in every run.
const noneHash = 0xfca86420

func init() {
	defineSingleton(object.None, "None", "NoneType", object.Slots{
		Bool:    func(*object.Thread, object.Value) (bool, error) { return false, nil },
		Compare: compare,
	}.Hashing(func(object.Value) int64 { return noneHash }))
	defineSingleton(object.Ellipsis, "Ellipsis", "EllipsisType", object.Slots{})
	defineSingleton(object.NotImplemented, "NotImplemented", "NotImplementedType", object.Slots{
		Bool: func(*object.Thread, object.Value) (bool, error) {
			return false, object.TypeError.Errorf("NotImplemented should not be used in a boolean context")
		},
	})
}

func defineSingleton(only object.Value, name, typeName string, slots object.Slots) {
	slots.Repr = func(*object.Thread, object.Value) (object.Value, error) { return object.Intern(name).Value(), nil }
	construct := func(_ *object.Thread, args []object.Value, _ *object.Tuple) (object.Value, error) {
		if len(args) > 1 {
			return object.Nil, object.TypeError.Errorf("%s takes no arguments", typeName)
		}
		return only, nil
	}
	only.Type().Define(object.Spec{
		Doc:   "The type of the " + name + " singleton.",
		Slots: slots,
		Members: func() []object.Member {
			members := []object.Member{bind.New(bind.Raw(typeName+"($type, /)", construct))}
			if !only.IsNone() {
				members = append(members, bind.F1("__reduce__($self, /)", slots.Repr))
			}
			return members
		},
	})
}
