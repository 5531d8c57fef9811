package ops

import (
	"fmt"
	"path"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
)

var (
	nameImport = object.Intern("__import__")
	nameName   = object.Intern("__name__")
)

// ImportName runs an import statement's __import__ for fn. locals may be Nil.
func ImportName(t *object.Thread, fn *object.Function, locals object.Value, name *object.Str, fromlist, level object.Value) (object.Value, error) {
	importer, err := LookupName(t, fn.Builtins, nameImport)
	if err != nil {
		return object.Nil, err
	} else if importer.IsNil() {
		return object.Nil, object.ImportError.Errorf("__import__ not found")
	}
	return object.Call(t, importer, name.Value(), fn.Globals.Value(), locals.OrNone(), fromlist, level)
}

// ImportFrom returns what `from module import name` binds.
func ImportFrom(t *object.Thread, module object.Value, name *object.Str) (object.Value, error) {
	if v, err := object.LookupAttr(t, module, name); !v.IsNil() || err != nil {
		return v, err
	}
	moduleName, err := object.LookupAttr(t, module, nameName)
	if err != nil {
		return object.Nil, err
	}
	// In a circular import, a submodule is in sys.modules before it is an attribute.
	if parent, ok := object.AsStr(moduleName.OrNone()); ok {
		modules := t.Runtime.Sys.GetStr(object.Intern("modules"))
		if modules.IsNil() {
			modules = t.Runtime.Modules.Value()
		}
		if v, err := LookupName(t, modules, object.NewStr(parent.String()+"."+name.String())); !v.IsNil() || err != nil {
			return v, err
		}
	} else {
		moduleName = object.Nil
	}
	return object.Nil, cannotImport(t, module, moduleName, name)
}

// optionalAttr returns an attribute that is only wanted for a message, or None.
func optionalAttr(t *object.Thread, v object.Value, name string) object.Value {
	x, err := object.LookupAttr(t, v, object.Intern(name))
	if err != nil {
		return object.None
	}
	return x.OrNone()
}

func optionalFlag(t *object.Thread, v object.Value, name string) bool {
	set, err := object.Truth(t, optionalAttr(t, v, name))
	return set && err == nil
}

func cannotImport(t *object.Thread, module, moduleName object.Value, name *object.Str) error {
	shown := "'<unknown module name>'"
	if !moduleName.IsNil() {
		shown = object.SafeRepr(t, moduleName)
	}
	spec := optionalAttr(t, module, "__spec__")
	origin, located := object.AsStr(optionalAttr(t, spec, "origin"))
	if located = located && optionalFlag(t, spec, "has_location"); !located {
		origin = nil
		if module.IsA(object.ModuleType) {
			origin, _ = object.AsStr(object.OwnAttr(module, object.Intern("__file__")).OrNone())
		}
	}
	shadowing, initializing := located && isBesideScript(t, origin.String()), optionalFlag(t, spec, "_initializing")
	detail := fmt.Sprintf("%s (unknown location)", shown)
	switch {
	case shadowing && isStandardModule(t, moduleName):
		detail = fmt.Sprintf("%s (consider renaming %s since it has the same name as the standard library module named %[1]s "+
			"and prevents importing that standard library module)", shown, object.SafeRepr(t, origin.Value()))
	case shadowing && initializing:
		detail = fmt.Sprintf("%s (consider renaming %s if it has the same name as a library you intended to import)",
			shown, object.SafeRepr(t, origin.Value()))
	case initializing:
		if detail = "partially initialized module " + shown + " (most likely due to a circular import)"; origin != nil {
			detail += " (" + origin.String() + ")"
		}
	case origin != nil:
		detail = shown + " (" + origin.String() + ")"
	}
	e := object.AsError(object.ImportError.Errorf("cannot import name %s from %s", object.SafeRepr(t, name.Value()), detail))
	e.Set("name", moduleName)
	e.Set("name_from", name.Value())
	if origin != nil {
		e.Set("path", origin.Value())
	}
	return e
}

// isBesideScript reports whether a module's file lies in the folder that starts sys.path.
func isBesideScript(t *object.Thread, file string) bool {
	sys := t.Runtime.Sys
	if optionalFlag(t, sys.GetStr(object.Intern("flags")).OrNone(), "safe_path") {
		return false
	}
	entries, ok := object.AsList(sys.GetStr(object.Intern("path")).OrNone())
	if !ok {
		return false
	}
	first, ok := object.AsStr(entries.Get(0).OrNone())
	return ok && first.String() == path.Dir(strings.TrimSuffix(file, "/__init__.py"))
}

func isStandardModule(t *object.Thread, name object.Value) bool {
	names, ok := object.AsSet(t.Runtime.Sys.GetStr(object.Intern("stdlib_module_names")).OrNone())
	if !ok || name.IsNil() {
		return false
	}
	found, err := names.Contains(t, name)
	return found && err == nil
}

// ImportStar binds in locals what `from module import *` does.
func ImportStar(t *object.Thread, module, locals object.Value) error {
	names, source, err := exportedNames(t, module)
	if err != nil {
		return err
	}
	for _, name := range names {
		s, ok := object.AsStr(name)
		if !ok {
			return badExport(t, module, source, name)
		}
		if source == "__dict__" && strings.HasPrefix(s.String(), "_") {
			continue
		}
		v, err := object.GetAttr(t, module, s)
		if err == nil {
			err = object.SetItem(t, locals, name, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func exportedNames(t *object.Thread, module object.Value) (names []object.Value, source string, err error) {
	for _, source := range []string{"__all__", "__dict__"} {
		switch v, err := object.LookupAttr(t, module, object.Intern(source)); {
		case err != nil:
			return nil, "", err
		case v.IsNil():
			continue
		case source == "__all__":
			names, err = object.Collect(t, v)
			return names, source, err
		default:
			names, err = object.MappingKeys(t, v)
			return names, source, err
		}
	}
	return nil, "", object.ImportError.Errorf("from-import-* object has no __dict__ and no __all__")
}

func badExport(t *object.Thread, module object.Value, source string, name object.Value) error {
	moduleName, err := object.GetAttr(t, module, nameName)
	if err != nil {
		return err
	}
	if !object.IsStr(moduleName) {
		return object.TypeError.Errorf("module __name__ must be a string, not %s", moduleName.TypeName())
	}
	what := "Item"
	if source == "__dict__" {
		what = "Key"
	}
	return object.Raisef(t, object.TypeError, "%s in %s.%s must be str, not %s", what, moduleName, source, name.TypeName())
}
