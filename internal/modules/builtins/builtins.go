// Package builtins is the module builtins.
package builtins

import (
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("builtins", func(t *object.Thread, m *object.Module) error {
		m.Add(t, slices.Concat(
			classMembers(), executionMembers(), attributeMembers(), valueMembers(),
			consoleMembers(), iterationMembers(), nextMembers(), typeMembers(),
		)...)
		m.Add(t,
			bind.Const("__doc__", "Built-in functions, types, exceptions and other objects."),
			bind.Const("None", object.None),
			bind.Const("Ellipsis", object.Ellipsis),
			bind.Const("NotImplemented", object.NotImplemented),
			bind.Const("False", false),
			bind.Const("True", true),
			bind.Const("__debug__", t.Runtime.Config.Optimize == 0),
			bind.Const("EnvironmentError", object.OSError),
			bind.Const("IOError", object.OSError),
		)
		return nil
	})
}

var publicTypes = strings.Fields(`bool memoryview bytearray bytes classmethod complex dict float frozenset property
	int list object range set slice staticmethod str super tuple type`)

func typeMembers() (members []object.Member) {
	for _, typ := range object.StaticTypes() {
		isBuiltinException := typ.IsSubtype(object.BaseException) && !strings.Contains(typ.Name(), ".")
		if isBuiltinException || slices.Contains(publicTypes, typ.Name()) {
			members = append(members, typ)
		}
	}
	return members
}

// fromSys returns the attribute of sys that a built-in cannot do without.
func fromSys(t *object.Thread, name *object.Str) (object.Value, error) {
	v := t.Runtime.Sys.GetStr(name)
	if v.IsNil() {
		return v, object.RuntimeError.Errorf("lost sys.%s", name)
	}
	return v, nil
}
