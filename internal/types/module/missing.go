package module

import "github.com/gorgon-py/gorgon/internal/object"

var nameUninitializedSubmodules = object.Intern("_uninitialized_submodules")

// noAttr explains a missing attribute, with its likeliest cause.
func noAttr(t *object.Thread, m object.Value, name *object.Str) error {
	module, ok := object.AsStr(object.OwnAttr(m, nameName).OrNone())
	if !ok {
		return object.AttributeError.Errorf("module has no attribute '%s'", name)
	}
	spec := object.OwnAttr(m, nameSpec)
	d, err := object.DiagnoseModule(t, module, spec)
	fail := object.AttributeError.Errorf
	switch {
	case err != nil:
		return err
	case d.Advice != "":
		return fail("module '%s' has no attribute '%s' (%s)", module, name, d.Advice)
	case d.Initializing && d.Origin != "":
		return fail("partially initialized module '%s' from '%s' has no attribute '%s' (most likely due to a circular import)", module, d.Origin, name)
	case d.Initializing:
		return fail("partially initialized module '%s' has no attribute '%s' (most likely due to a circular import)", module, name)
	}
	if pending, err := isPendingSubmodule(t, spec, name); err != nil {
		return err
	} else if pending {
		return fail("cannot access submodule '%s' of module '%s' (most likely due to a circular import)", name, module)
	}
	return fail("module '%s' has no attribute '%s'", module, name)
}

func isPendingSubmodule(t *object.Thread, spec object.Value, name *object.Str) (bool, error) {
	pending, err := object.LookupAttr(t, spec.OrNone(), nameUninitializedSubmodules)
	if err != nil || pending.IsNil() {
		return false, err
	}
	return object.Contains(t, pending, name.Value())
}
