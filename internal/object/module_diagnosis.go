package object

import (
	"fmt"
	"path/filepath"
)

var (
	nameHasLocation  = Intern("has_location")
	nameInitializing = Intern("_initializing")
	nameOrigin       = Intern("origin")
	nameStdlibNames  = Intern("stdlib_module_names")
)

// ScriptFolder is the absolute path that start-up put first in sys.path, or "" if it put none.
var ScriptFolder = NewPerRuntime[string]()

// ModuleDiagnosis holds what may explain why a module lacks a name.
type ModuleDiagnosis struct {
	// Origin is the module's file, or "".
	Origin string
	// Initializing is set while the module is being imported.
	Initializing bool
	// Advice is a hint to rename a file that seems to hide another module, or "".
	Advice string
}

// DiagnoseModule examines the module with the name and the __spec__, which may be Nil.
func DiagnoseModule(t *Thread, name *Str, spec Value) (d ModuleDiagnosis, err error) {
	if d.Origin, err = specOrigin(t, spec); err != nil {
		return d, err
	}
	if d.Initializing, err = SpecIsInitializing(t, spec); err != nil || !t.Runtime.isBesideScript(d.Origin) {
		return d, err
	}
	standard := false
	if names := t.Runtime.Sys.GetStr(nameStdlibNames).OrNone(); IsIterable(names) {
		standard, err = Contains(t, names, name.Value())
	}
	if standard {
		d.Advice = fmt.Sprintf("consider renaming '%s' since it has the same name as the standard library module named '%s' "+
			"and prevents importing that standard library module", d.Origin, name)
	} else if d.Initializing {
		d.Advice = fmt.Sprintf("consider renaming '%s' if it has the same name as a library you intended to import", d.Origin)
	}
	return d, err
}

// SpecIsInitializing reports whether the module of spec, which may be Nil, is being imported.
func SpecIsInitializing(t *Thread, spec Value) (bool, error) {
	return specFlag(t, spec, nameInitializing)
}

func specFlag(t *Thread, spec Value, name *Str) (bool, error) {
	flag, err := LookupAttr(t, spec.OrNone(), name)
	if err != nil {
		return false, err
	}
	return Truth(t, flag.OrNone())
}

func specOrigin(t *Thread, spec Value) (string, error) {
	if located, err := specFlag(t, spec, nameHasLocation); !located || err != nil {
		return "", err
	}
	origin, err := LookupAttr(t, spec, nameOrigin)
	if err != nil || !IsStr(origin.OrNone()) {
		return "", err
	}
	return (*Str)(origin.p).s, nil
}

// isBesideScript reports whether the module in a file was found in the main program's folder.
func (r *Runtime) isBesideScript(file string) bool {
	if filepath.Base(file) == "__init__.py" {
		file = filepath.Dir(file)
	}
	return file != "" && filepath.Dir(file) == *ScriptFolder.Of(r)
}
