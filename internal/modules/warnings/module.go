// Package warnings is the _warnings module: it finds the code to blame for a
// warning and applies the filters. The library's warnings module shows it.
package warnings

import (
	"strings"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// state is what applies until the warnings module is imported, and what that starts from.
type state struct {
	lock                                          object.ReentrantLock
	filters, onceRegistry, defaultAction, context object.Field
	// version changes with the filters, which makes the modules' registries stale.
	version object.Word
}

var (
	states = object.NewPerRuntime[state]()

	nameName     = object.Intern("__name__")
	nameRegistry = object.Intern("__warningregistry__")
)

func init() {
	object.RegisterModule("_warnings", fill)
	object.Hooks.Warn = func(t *object.Thread, category *object.Type, stackLevel int, message string) error {
		return warnFrom(t, blame(t, stackLevel, nil), warning{message: object.NewStr(message).Value(), category: category.Value()})
	}
}

func fill(t *object.Thread, m *object.Module) error {
	s := states.Get(t)
	if s.filters.Load().IsNil() {
		if err := s.setDefaults(t); err != nil {
			return err
		}
	}
	m.Add(t,
		bind.Const("filters", s.filters.Load()),
		bind.Const("_onceregistry", s.onceRegistry.Load()),
		bind.Const("_defaultaction", s.defaultAction.Load()),
		bind.Const("_warnings_context", s.context.Load()),
		bind.F5("warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=?)", warn),
		bind.F8("warn_explicit(message, category, filename, lineno, module=?, registry=None, module_globals=None, source=None)", warnExplicit),
		bind.F0("_acquire_lock()", func(t *object.Thread) (object.Value, error) {
			s.lock.MustLock(t)
			return object.None, nil
		}),
		bind.F0("_release_lock()", func(t *object.Thread) (object.Value, error) {
			if !s.lock.Unlock(t) {
				return object.Nil, object.RuntimeError.Errorf("cannot release un-acquired lock")
			}
			return object.None, nil
		}),
		bind.F0("_filters_mutated_lock_held()", func(t *object.Thread) (object.Value, error) {
			if !s.lock.OwnedBy(t) {
				return object.Nil, object.RuntimeError.Errorf("warnings lock is not held")
			}
			s.version.Store(s.version.Load() + 1)
			return object.None, nil
		}),
	)
	return nil
}

func (s *state) setDefaults(t *object.Thread) error {
	filter := func(action string, category *object.Type, module object.Value) object.Value {
		return object.NewTuple(object.Intern(action).Value(), object.None, category.Value(), module, object.Int(0)).Value()
	}
	filters := object.NewList(t, filter("default", object.DeprecationWarning, object.Intern("__main__").Value()))
	for _, category := range []*object.Type{object.DeprecationWarning, object.PendingDeprecationWarning, object.ImportWarning, object.ResourceWarning} {
		filters.Append(t, filter("ignore", category, object.None))
	}
	s.filters.Store(filters.Value())
	s.onceRegistry.Store(object.NewSharedDict().Value())
	s.defaultAction.Store(object.Intern("default").Value())

	// The import system needs this module, so it cannot import another yet.
	contextVars, err := object.NewBuiltinModule(t, "_contextvars")
	if err != nil {
		return err
	}
	context, err := object.Call(t, contextVars.Dict(t).GetStr(object.Intern("ContextVar")), object.NewStr("_warnings_context").Value())
	s.context.Store(context)
	return err
}

func warn(t *object.Thread, message, category object.Value, stackLevel int, source object.Value, skipped *object.Tuple) (object.Value, error) {
	if message.IsA(object.Warning) {
		category = message.Type().Value()
	} else if category.IsNone() {
		category = object.UserWarning.Value()
	}
	if class, ok := object.AsType(category); !ok || !class.IsSubtype(object.Warning) {
		return object.Nil, object.TypeError.Errorf("category must be a Warning subclass, not '%s'", category.TypeName())
	}
	var prefixes []string
	if skipped != nil {
		for _, item := range skipped.Items() {
			prefix, ok := object.AsStr(item)
			if !ok {
				return object.Nil, object.TypeError.Errorf("Found non-str '%s' in skip_file_prefixes.", item.TypeName())
			}
			prefixes, stackLevel = append(prefixes, prefix.String()), max(stackLevel, 2)
		}
	}
	return object.None, warnFrom(t, blame(t, stackLevel, prefixes), warning{message: message, category: category, source: source})
}

// blame returns the frame at a stack level, or nil. Levels don't count the
// import system or files with one of the prefixes.
func blame(t *object.Thread, stackLevel int, prefixes []string) *vm.Frame {
	frame := vm.Caller(t, 0)
	countAll := frame == nil || isSkipped(frame, nil)
	for ; stackLevel > 1 && frame != nil; stackLevel-- {
		frame = frame.Back()
		for !countAll && frame != nil && isSkipped(frame, prefixes) {
			frame = frame.Back()
		}
	}
	return frame
}

func isSkipped(frame *vm.Frame, prefixes []string) bool {
	filename := frame.Code().Filename
	for _, prefix := range prefixes {
		if strings.HasPrefix(filename, prefix) {
			return true
		}
	}
	return strings.Contains(filename, "importlib") && strings.Contains(filename, "_bootstrap")
}

// warnFrom issues w against a frame, or against the sys module if that is nil.
func warnFrom(t *object.Thread, frame *vm.Frame, w warning) (err error) {
	globals, filename := t.Runtime.Sys, "<sys>"
	if frame != nil {
		globals, filename, w.line = frame.Globals(), frame.Code().Filename, frame.Line()
	}
	w.filename = object.NewStr(filename)
	if w.module = globals.GetStr(nameName); w.module.IsNil() || !w.module.IsNone() && !object.IsStr(w.module) {
		w.module = object.NewStr("<string>").Value()
	}
	if w.registry = globals.GetStr(nameRegistry); w.registry.IsNil() {
		if w.registry, err = globals.SetDefault(t, nameRegistry.Value(), object.NewSharedDict().Value()); err != nil {
			return err
		}
	}
	return w.issue(t)
}

func warnExplicit(t *object.Thread, message, category object.Value, filename *object.Str, line int32, module, registry, globals, source object.Value) (object.Value, error) {
	if _, ok := object.AsDict(globals); !ok && !globals.IsNone() {
		return object.Nil, object.TypeError.Errorf("module_globals must be a dict, not '%s'", globals.TypeName())
	}
	if !globals.IsNone() {
		// This complains about a module whose loader is missing or in doubt.
		check, err := object.ImportFrom(t, "_frozen_importlib_external", "_bless_my_loader")
		if err == nil {
			_, err = object.Call(t, check, globals)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if filename.Len() == 0 && module.IsNil() {
		module = object.NewStr("<unknown>").Value()
	} else if module.IsNil() {
		module = object.NewStr(strings.TrimSuffix(filename.String(), ".py")).Value()
	}
	w := warning{message: message, category: category, filename: filename, line: int(line), module: module, registry: registry, source: source}
	return object.None, w.issue(t)
}
