package imp

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

var (
	nameName         = object.Intern("__name__")
	namePackage      = object.Intern("__package__")
	namePath         = object.Intern("__path__")
	nameSpec         = object.Intern("__spec__")
	nameParent       = object.Intern("parent")
	nameInitializing = object.Intern("_initializing")
	nameFindAndLoad  = object.Intern("_find_and_load")
	nameLockUnlock   = object.Intern("_lock_unlock_module")
	nameGCDImport    = object.Intern("_gcd_import")
	nameFromlist     = object.Intern("_handle_fromlist")
)

func importModule(t *object.Thread, name *object.Str, globals, fromlist object.Value, level int) (object.Value, error) {
	module, err := resolveAndImport(t, name, globals, fromlist, level)
	if err != nil && t.Runtime.Config.Verbose == 0 {
		hideMachinery(object.AsError(err))
	}
	return module, err
}

func resolveAndImport(t *object.Thread, name *object.Str, globals, fromlist object.Value, level int) (module object.Value, err error) {
	absolute := name
	switch {
	case level < 0:
		return object.Nil, object.ValueError.Errorf("level must be >= 0")
	case level > 0:
		absolute, err = resolve(t, name, globals, level)
	case name.Len() == 0:
		err = object.ValueError.Errorf("Empty module name")
	}
	if err == nil {
		module, err = load(t, absolute)
	}
	if err != nil {
		return object.Nil, err
	}
	if wanted, err := object.Truth(t, fromlist.OrNone()); err != nil {
		return object.Nil, err
	} else if wanted {
		return module, loadSubmodules(t, module, fromlist)
	}
	// "import a.b.c" binds a.
	if dot := strings.IndexByte(name.String(), '.'); dot >= 0 {
		full := absolute.String()
		return load(t, object.NewStr(full[:len(full)-len(name.String())+dot]))
	}
	return module, nil
}

// load returns a module by its absolute name. One that is ready needs no lock and no Python code.
func load(t *object.Thread, name *object.Str) (object.Value, error) {
	if module := t.Runtime.Modules.GetStr(name); !module.IsNilOrNone() {
		busy, err := isInitializing(t, module)
		if busy && err == nil {
			// This waits for the thread that is importing it, unless that one waits for this.
			_, err = callImportlib(t, nameLockUnlock, name.Value())
		}
		// A failed import removes its module before it stops initializing.
		if err != nil || t.Runtime.Modules.GetStr(name) == module {
			if t.Runtime.Config.ImportTime > 1 {
				reportImport(t, "cached   ", "cached    ", name)
			}
			return module, err
		}
	} else if err := audit(t, name); err != nil {
		return object.Nil, err
	}
	if s, importer := libraries.Get(t).scout, vm.Caller(t, 0); s != nil && importer != nil {
		s.follow(importer.Code())
	}
	if t.Runtime.Config.ImportTime > 0 {
		defer timeImport(t, name)()
	}
	return callImportlib(t, nameFindAndLoad, name.Value(), importFunction(t))
}

func audit(t *object.Thread, name *object.Str) error {
	sys := func(name string) object.Value { return t.Runtime.Sys.GetStr(object.Intern(name)).OrNone() }
	return object.Hooks.Audit(t, "import", name.Value(), object.None, sys("path"), sys("meta_path"), sys("path_hooks"))
}

// importFunction returns what importlib calls to import a parent or a submodule.
func importFunction(t *object.Thread) object.Value {
	return states.Get(t).importlib.Dict(t).GetStr(nameGCDImport).OrNone()
}

func isInitializing(t *object.Thread, module object.Value) (bool, error) {
	v, err := object.LookupAttr(t, module, nameSpec)
	if err == nil && !v.IsNil() {
		v, err = object.LookupAttr(t, v, nameInitializing)
	}
	if err != nil || v.IsNil() {
		return false, err
	}
	return object.Truth(t, v)
}

// loadSubmodules imports the names of "from module import ..." that a package lacks.
func loadSubmodules(t *object.Thread, module, fromlist object.Value) error {
	if hasAll(t, module, fromlist) {
		return nil
	}
	path, err := object.LookupAttr(t, module, namePath)
	if err == nil && !path.IsNil() {
		_, err = callImportlib(t, nameFromlist, module, fromlist, importFunction(t))
	}
	return err
}

func hasAll(t *object.Thread, module, fromlist object.Value) bool {
	m, isModule := object.AsModule(module)
	names, isTuple := object.ExactTuple(fromlist)
	if !isModule || !isTuple {
		return false
	}
	for _, item := range names.Items() {
		if name, ok := object.ExactStr(item); !ok || m.Dict(t).GetStr(name).IsNil() {
			return false
		}
	}
	return true
}

func resolve(t *object.Thread, name *object.Str, globals object.Value, level int) (*object.Str, error) {
	if globals.IsNil() {
		return nil, object.KeyError.Errorf("'__name__' not in globals")
	}
	namespace, ok := object.AsDict(globals)
	if !ok {
		return nil, object.TypeError.Errorf("globals must be a dict")
	}
	base, err := packageOf(t, namespace)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return nil, importError(t, "attempted relative import with no known parent package")
	}
	for range level - 1 {
		if base = parentOf(base); base == "" {
			return nil, importError(t, "attempted relative import beyond top-level package")
		}
	}
	if name.Len() > 0 {
		base += "." + name.String()
	}
	return object.NewStr(base), nil
}

func importError(t *object.Thread, message string) error {
	return object.Raise(t, object.ImportError.Value(), object.NewStr(message).Value())
}

func parentOf(name string) string { return name[:max(strings.LastIndexByte(name, '.'), 0)] }

func text(v object.Value, what string) (string, error) {
	if s, ok := object.AsStr(v); ok {
		return s.String(), nil
	}
	return "", object.TypeError.Errorf("%s must be a string", what)
}

// packageOf returns the package that a module's relative imports start from.
func packageOf(t *object.Thread, globals *object.Dict) (string, error) {
	declared, spec := globals.GetStr(namePackage), globals.GetStr(nameSpec)
	if spec.IsNilOrNone() && declared.IsNilOrNone() {
		return guessPackage(t, globals)
	}
	if spec.IsNilOrNone() {
		return text(declared, "package")
	}
	parent, err := object.GetAttr(t, spec, nameParent)
	if err != nil {
		return "", err
	}
	if declared.IsNilOrNone() {
		return text(parent, "__spec__.parent")
	}
	name, err := text(declared, "package")
	if err != nil {
		return "", err
	}
	same, err := object.Equal(t, declared, parent)
	if err == nil && !same {
		err = object.Warn(t, object.DeprecationWarning, "__package__ != __spec__.parent")
	}
	return name, err
}

func guessPackage(t *object.Thread, globals *object.Dict) (string, error) {
	err := object.Warn(t, object.ImportWarning, "can't resolve package from __spec__ or __package__, falling back on __name__ and __path__")
	if err != nil {
		return "", err
	}
	v := globals.GetStr(nameName)
	if v.IsNil() {
		return "", object.KeyError.Errorf("'__name__' not in globals")
	}
	name, err := text(v, "__name__")
	if globals.GetStr(namePath).IsNil() {
		name = parentOf(name)
	}
	return name, err
}

// hideMachinery drops runs of the import system's frames from a traceback: all
// of them for an ImportError, and otherwise those that end by running other code.
func hideMachinery(e *object.Exception) {
	var head object.Ref[object.Traceback]
	first, ok := object.Cast[object.Traceback](e.Traceback.Load().OrNone(), object.TracebackType)
	if !ok {
		return
	}
	head.Store(first)
	hideAll, beforeRun := e.Value().IsA(object.ImportError), &head
	for entry := first; entry != nil; entry = entry.Next.Load() {
		switch code := vm.FrameCode(entry.Frame); {
		case !strings.HasPrefix(code.Filename, "<frozen importlib.") && code.Filename != "<frozen _library_importer>":
			beforeRun = &entry.Next
		case hideAll || code.Name == "_call_with_frames_removed":
			beforeRun.Store(entry.Next.Load())
		}
	}
	e.Traceback.Store(head.Load().Value())
}
