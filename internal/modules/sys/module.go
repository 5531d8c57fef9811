// Package sys is the sys module.
package sys

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/config"
	"github.com/gorgon-py/gorgon/internal/execmem"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

type state struct {
	auditHooks object.Ref[[]object.Value]
}

var states = object.NewPerRuntime[state]()

func init() {
	object.RegisterModule("sys", fill)
	object.Hooks.Audit = audit
	object.Hooks.Unraisable = reportUnraisable
}

func fill(t *object.Thread, m *object.Module) error {
	addSettings(t, m)
	addVersion(t, m)
	addLimits(t, m)
	addFrameFunctions(t, m)
	addThreadSettings(t, m)
	addHooks(t, m)
	addGILFunctions(t, m)
	m.Add(t,
		bind.Const("monitoring", newMonitoring(t)),
		bind.Const("_jit", newJIT(t)),
		bind.F1("exit(status=None, /)", exit),
		bind.F1("getrefcount(object, /)", getRefCount).Doc("Count the references to an object, by searching all that is reachable."),
		bind.F1("intern(string, /)", intern),
		bind.F2("getsizeof(object, default=?)", getSizeOf),
		bind.F1("_clear_type_descriptors(type, /)", clearTypeDescriptors),
		bind.F0("is_finalizing()", func(t *object.Thread) (object.Value, error) { return object.Bool(t.Runtime.Finalizing.Load()), nil }),
		bind.F0("getrecursionlimit()", func(t *object.Thread) (object.Value, error) {
			return object.Int(int(t.Runtime.RecursionLimit.Load())), nil
		}),
		bind.F1("setrecursionlimit(limit, /)", setRecursionLimit),
		bind.F0("get_int_max_str_digits()", func(t *object.Thread) (object.Value, error) { return object.Int(t.Runtime.MaxStrDigits.Load()), nil }),
		bind.F1("set_int_max_str_digits(maxdigits)", setMaxStrDigits),
		bind.F1("_is_interned(string, /)", func(_ *object.Thread, s *object.Str) (object.Value, error) { return object.Bool(s.IsInterned()), nil }),
		bind.Const("api_version", 1013),
		bind.Const("_git", object.StrTuple("Gorgon", "", "")),
		// Tools that hunt for leaks call these. No cache here is theirs to see.
		fact("_clear_type_cache()", object.None), fact("_clear_internal_caches()", object.None),
		fact("getdefaultencoding()", str("utf-8")),
		fact("getfilesystemencoding()", str("utf-8")),
		fact("getfilesystemencodeerrors()", str("surrogateescape")),
		fact("getallocatedblocks()", object.Int(0)), // the documented answer where it cannot be computed
		fact("is_remote_debug_enabled()", object.False),
		fact("is_stack_trampoline_active()", object.False),
	)
	return addModuleNames(t, m)
}

// fact declares a function whose answer never changes.
func fact(signature string, answer object.Value) bind.Def {
	return bind.F0(signature, func(*object.Thread) (object.Value, error) { return answer, nil })
}

func str(s string) object.Value { return object.NewStr(s).Value() }

func newJIT(t *object.Thread) *object.Module {
	m := object.NewModule(t, "sys._jit")
	m.Add(t,
		fact("is_available()", object.Bool(execmem.Supported)),
		fact("is_enabled()", object.Bool(vm.Tiers.Get(t).Compile != nil)),
		fact("is_active()", object.False), // machine code has returned to Go by the time that a built-in runs
	)
	return m
}

func exit(t *object.Thread, status object.Value) (object.Value, error) {
	if status.IsNone() {
		return object.Nil, object.Raise(t, object.SystemExit.Value())
	}
	if args, ok := object.AsTuple(status); ok {
		return object.Nil, object.Raise(t, object.SystemExit.Value(), args.Items()...)
	}
	return object.Nil, object.Raise(t, object.SystemExit.Value(), status)
}

func intern(_ *object.Thread, s *object.Str) (object.Value, error) {
	if !s.Value().Is(object.StrType) {
		return object.Nil, object.TypeError.Errorf("can't intern subclass of string")
	}
	return s.Interned().Value(), nil
}

// clearTypeDescriptors lets a class that dataclasses has replaced with a copy be collected.
func clearTypeDescriptors(t *object.Thread, class *object.Type) (object.Value, error) {
	if !class.Has(object.Heap) {
		return object.Nil, object.TypeError.Errorf("argument is immutable")
	}
	class.SetAttr(t, object.Intern("__dict__"), object.Nil)
	class.SetAttr(t, object.Intern("__weakref__"), object.Nil)
	return object.None, nil
}

func getSizeOf(t *object.Thread, v, fallback object.Value) (object.Value, error) {
	size, err := sizeOf(t, v)
	if !fallback.IsNil() && object.ErrorIs(err, object.TypeError) {
		return fallback, nil
	}
	return object.Int(size), err
}

func sizeOf(t *object.Thread, v object.Value) (int, error) {
	result, err := object.CallSpecial(t, v, object.Intern("__sizeof__"))
	switch {
	case err != nil:
		return 0, err
	case result.IsNil():
		return 0, object.TypeError.Errorf("Type %s doesn't define __sizeof__", v.TypeName())
	case !object.IsInt(result):
		return 0, object.TypeError.Errorf("an integer is required")
	}
	size, err := object.Size(t, result, object.OverflowError)
	if err == nil && size < 0 {
		err = object.ValueError.Errorf("__sizeof__() should return >= 0")
	}
	return size, err
}

func setMaxStrDigits(t *object.Thread, digits int32) (object.Value, error) {
	if digits != 0 && digits < config.MinIntMaxStrDigits {
		return object.Nil, object.ValueError.Errorf("maxdigits must be >= %d or 0", config.MinIntMaxStrDigits)
	}
	t.Runtime.MaxStrDigits.Store(int(digits))
	return object.None, nil
}
