// Package imp is the Go half of the import system: __import__'s fast path, and
// the modules _imp and _library. The other half is the library's importlib.
package imp

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// MagicNumber starts every .pyc file of Python 3.14.
const MagicNumber = 3627 | '\r'<<16 | '\n'<<24

type state struct {
	lock      object.ReentrantLock
	importlib *object.Module // set before a second thread can start
}

var states = object.NewPerRuntime[state]()

// frozen maps the modules that must load before any finder exists to their names in the library.
var frozen = map[string]string{
	"_frozen_importlib":          "importlib._bootstrap",
	"_frozen_importlib_external": "importlib._bootstrap_external",
	"_library_importer":          "_library_importer",
	"zipimport":                  "zipimport",
}

func init() {
	object.Hooks.Import = importModule
	object.RegisterModule("_imp", fill)
	object.RegisterModule("_library", fillLibrary)
}

func fill(t *object.Thread, m *object.Module) error {
	lock := &states.Get(t).lock
	m.Add(t,
		bind.Const("pyc_magic_number_token", MagicNumber),
		bind.Const("check_hash_based_pycs", t.Runtime.Config.CheckHashBasedPycs),
		bind.F0("acquire_lock()", func(t *object.Thread) (object.Value, error) {
			_, err := lock.Lock(t, sched.Forever)
			return object.None, err
		}),
		bind.F0("release_lock()", func(t *object.Thread) (object.Value, error) {
			if !lock.Unlock(t) {
				return object.Nil, object.RuntimeError.Errorf("not holding the import lock")
			}
			return object.None, nil
		}),
		bind.F0("lock_held()", func(*object.Thread) (object.Value, error) {
			_, depth := lock.State()
			return object.Bool(depth > 0), nil
		}),
		bind.F1("is_builtin(name, /)", isBuiltin),
		bind.F1("create_builtin(spec, /)", createBuiltin),
		bind.F1("exec_builtin(mod, /)", func(*object.Thread, object.Value) (object.Value, error) {
			return object.Int(0), nil // create_builtin has filled it, so a reload changes nothing
		}),
		bind.F0("extension_suffixes()", func(t *object.Thread) (object.Value, error) { return object.NewList(t).Value(), nil }),
		bind.F2("create_dynamic(spec, file=None, /)", refuseExtension),
		bind.F1("is_frozen(name, /)", func(_ *object.Thread, name *object.Str) (object.Value, error) {
			return object.Bool(frozen[name.String()] != ""), nil
		}),
		bind.F1("is_frozen_package(name, /)", func(t *object.Thread, name *object.Str) (object.Value, error) {
			return object.False, requireFrozen(t, name)
		}),
		bind.F1("find_frozen(name, /)", findFrozen),
		bind.F1("get_frozen_object(name, /)", frozenObject),
		bind.F0("_frozen_module_names()", func(t *object.Thread) (object.Value, error) {
			return object.NewList(t, object.StrTuple(slices.Sorted(maps.Keys(frozen))...).Items()...).Value(), nil
		}),
		bind.F1("_override_frozen_modules_for_tests(override, /)", func(*object.Thread, int) (object.Value, error) {
			return object.None, nil // it never applies to the import system's own modules, and no other is frozen
		}),
		bind.F2("_fix_co_filename(code, path, /)", fixFilename),
		bind.F2("source_hash(key, source)", sourceHash),
	)
	return nil
}

func isBuiltin(_ *object.Thread, name *object.Str) (object.Value, error) {
	if object.BuiltinModule(name.String()) == nil {
		return object.Int(0), nil
	}
	return object.Int(1), nil
}

func createBuiltin(t *object.Thread, spec object.Value) (object.Value, error) {
	v, err := object.GetAttr(t, spec, object.Intern("name"))
	if err != nil {
		return object.Nil, err
	}
	name, ok := object.AsStr(v)
	if !ok {
		return object.Nil, object.TypeError.Errorf("name must be string, not %s", v.TypeName())
	}
	if object.BuiltinModule(name.String()) == nil {
		return object.None, nil
	}
	m, err := object.NewBuiltinModule(t, name.String())
	return m.Value(), err
}

func requireFrozen(t *object.Thread, name *object.Str) error {
	if frozen[name.String()] == "" {
		return object.Raisef(t, object.ImportError, "No such frozen object named %v", name.Value())
	}
	return nil
}

func findFrozen(_ *object.Thread, name *object.Str) (object.Value, error) {
	if original := frozen[name.String()]; original != "" {
		return object.NewTuple(object.None, object.False, object.NewStr(original).Value()).Value(), nil
	}
	return object.None, nil
}

func frozenObject(t *object.Thread, name *object.Str) (object.Value, error) {
	if err := requireFrozen(t, name); err != nil {
		return object.Nil, err
	}
	code, err := frozenCode(t, name.String())
	return code.Value(), err
}

// fixFilename renames code that was compiled elsewhere. importlib calls it
// before anything else can see the code, which is otherwise immutable.
func fixFilename(_ *object.Thread, code *object.Code, path *object.Str) (object.Value, error) {
	old := code.Filename
	for pending := []*object.Code{code}; old != path.String() && len(pending) > 0; {
		code, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if code.Filename != old {
			continue
		}
		code.Filename = path.String()
		for _, constant := range code.Complete().Constants.Items() {
			if inner, ok := object.AsCode(constant); ok {
				pending = append(pending, inner)
			}
		}
	}
	return object.None, nil
}

func sourceHash(_ *object.Thread, key int, source []byte) (object.Value, error) {
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(nil, uint64(key)), source...))
	return object.NewBytes(sum[:8]).Value(), nil
}
