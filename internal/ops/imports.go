package ops

import (
	"cmp"
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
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
	} else if importer.Is(object.BuiltinType) && object.Unchecked[object.Builtin](importer).Name == nameImport && level.IsSmall() {
		return object.Hooks.Import(t, name, fn.Globals.Value(), fromlist, level.Small())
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

func cannotImport(t *object.Thread, module, moduleName object.Value, name *object.Str) error {
	shown := object.NewStr("<unknown module name>")
	if !moduleName.IsNil() {
		shown = object.Unchecked[object.Str](moduleName)
	}
	spec, err := object.LookupAttr(t, module, object.Intern("__spec__"))
	if err != nil {
		return err
	}
	d, err := object.DiagnoseModule(t, shown, spec)
	if err != nil {
		return err
	}
	if file, ok := object.AsStr(object.OwnAttr(module, object.Intern("__file__")).OrNone()); ok && d.Origin == "" && module.IsA(object.ModuleType) {
		d.Origin = file.String()
	}
	detail := text.Repr(shown.String())
	switch {
	case d.Advice != "":
		detail += " (" + d.Advice + ")"
	case d.Initializing:
		if detail = "partially initialized module " + detail + " (most likely due to a circular import)"; d.Origin != "" {
			detail += " (" + d.Origin + ")"
		}
	default:
		detail += " (" + cmp.Or(d.Origin, "unknown location") + ")"
	}
	e := object.AsError(object.ImportError.Errorf("cannot import name %s from %s", text.Repr(name.String()), detail))
	e.Set("name", moduleName)
	e.Set("name_from", name.Value())
	if d.Origin != "" {
		e.Set("path", object.NewStr(d.Origin).Value())
	}
	return e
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
