package imp

import "github.com/gorgon-py/gorgon/internal/object"

// refuseExtension is what loads a C extension in CPython.
func refuseExtension(t *object.Thread, spec, _ object.Value) (object.Value, error) {
	name, err := object.GetAttr(t, spec, object.Intern("name"))
	if err != nil {
		return object.Nil, err
	}
	path, err := object.GetAttr(t, spec, object.Intern("origin"))
	if err != nil {
		return object.Nil, err
	}
	refusal := object.AsError(object.Raisef(t, object.ImportError,
		"cannot import %v: %v is a C extension, and Gorgon runs only pure-Python modules", name, path))
	if err := object.SetAttr(t, refusal.Value(), object.Intern("name"), name); err != nil {
		return object.Nil, err
	}
	if err := object.SetAttr(t, refusal.Value(), object.Intern("path"), path); err != nil {
		return object.Nil, err
	}
	return object.Nil, refusal
}
