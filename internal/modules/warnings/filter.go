package warnings

import (
	"fmt"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/report"
)

type warning struct {
	message, category, text  object.Value
	filename                 *object.Str
	line                     int
	module, registry, source object.Value
}

var (
	nameWarnings = object.Intern("warnings")
	nameVersion  = object.Intern("version")
	nameMatch    = object.Intern("match")
)

// issue raises, shows or drops w, as the filters say.
func (w *warning) issue(t *object.Thread) (err error) {
	if w.module.IsNone() { // its namespace has been torn down
		return nil
	}
	if w.message.IsA(object.Warning) {
		text, err := object.StrOf(t, w.message)
		if err != nil {
			return err
		}
		w.text, w.category = text.Value(), w.message.Type().Value()
	} else {
		w.text = w.message
		if w.message, err = object.Call(t, w.category, w.text); err != nil {
			return err
		}
	}
	s := states.Get(t)
	s.lock.MustLock(t)
	wanted, err := w.decide(t, s)
	s.lock.Unlock(t)
	if err != nil || !wanted {
		return err
	}
	return w.show(t)
}

func (w *warning) decide(t *object.Thread, s *state) (wanted bool, err error) {
	registry, ok := object.AsDict(w.registry)
	if !ok && !w.registry.IsNone() {
		return false, object.TypeError.Errorf("'registry' must be a dict or None")
	}
	here := object.NewTuple(w.text, w.category, object.Int(w.line)).Value()
	if seen, err := s.wasSeen(t, registry, here); seen || err != nil {
		return false, err
	}
	action, filter, err := w.findAction(t, s)
	switch {
	case err != nil || action == "ignore":
		return false, err
	case action == "always" || action == "all":
		return true, nil
	case action == "error":
		if e, ok := object.AsException(w.message); ok {
			return false, e
		}
		return false, object.TypeError.Errorf("exceptions must derive from BaseException")
	}
	if _, err := s.firstTime(t, registry, here); err != nil {
		return false, err
	}
	switch action {
	case "default":
		return true, nil
	case "module":
		return s.firstTime(t, registry, object.NewTuple(w.text, w.category, object.Int(0)).Value())
	case "once":
		return w.firstTimeAnywhere(t, s, registry)
	}
	return false, object.Raisef(t, object.RuntimeError, "Unrecognized action (%v) in warnings.filters:\n %v", object.NewStr(action).Value(), filter)
}

// firstTimeAnywhere uses the module's own registry if it has one, as CPython does.
func (w *warning) firstTimeAnywhere(t *object.Thread, s *state, registry *object.Dict) (bool, error) {
	if registry == nil {
		shared, err := setting(t, "onceregistry", &s.onceRegistry, object.DictType)
		if err != nil {
			return false, err
		}
		registry = object.Unchecked[object.Dict](shared)
	}
	return s.firstTime(t, registry, object.NewTuple(w.text, w.category).Value())
}

// wasSeen reports whether a registry, which may be nil, has noted key since the filters changed.
func (s *state) wasSeen(t *object.Thread, registry *object.Dict, key object.Value) (bool, error) {
	if registry == nil {
		return false, nil
	}
	if version := object.Int(s.version.Load()); registry.GetStr(nameVersion) != version {
		registry.Clear(t)
		registry.SetStr(t, nameVersion, version)
	}
	seen, err := registry.Get(t, key)
	if err != nil || seen.IsNil() {
		return false, err
	}
	return object.Truth(t, seen)
}

func (s *state) firstTime(t *object.Thread, registry *object.Dict, key object.Value) (bool, error) {
	seen, err := s.wasSeen(t, registry, key)
	if err == nil && registry != nil {
		err = registry.Set(t, key, object.True)
	}
	return !seen, err
}

// setting returns an attribute of the warnings module, or else the last value that it had.
func setting(t *object.Thread, name string, last *object.Field, want *object.Type) (object.Value, error) {
	if module := t.Runtime.Modules.GetStr(nameWarnings); !module.IsNil() {
		v, err := object.LookupAttr(t, module, object.Intern(name))
		if err != nil {
			return object.Nil, err
		}
		if !v.IsNil() && !v.IsA(want) {
			return object.Nil, object.TypeError.Errorf("_warnings.%s must be a %s, not '%s'", name, want.Name(), v.TypeName())
		}
		if !v.IsNil() {
			last.Store(v)
		}
	}
	return last.Load(), nil
}

func (s *state) activeFilters(t *object.Thread) (object.Value, error) {
	context, err := object.CallMethod(t, s.context.Load(), object.Intern("get"), object.None)
	if err != nil {
		return object.Nil, err
	}
	if context.IsNone() {
		return setting(t, "filters", &s.filters, object.ListType)
	}
	return object.GetAttr(t, context, object.Intern("_filters"))
}

func (w *warning) findAction(t *object.Thread, s *state) (action string, filter object.Value, err error) {
	list, err := s.activeFilters(t)
	if err != nil {
		return "", object.Nil, err
	}
	filters, err := object.Collect(t, list)
	for i := 0; err == nil && i < len(filters); i++ {
		fields, ok := object.AsTuple(filters[i])
		if !ok || fields.Len() != 5 {
			return "", object.Nil, object.ValueError.Errorf("_warnings.filters item %d isn't a 5-tuple", i)
		}
		name, ok := object.AsStr(fields.At(0))
		if !ok {
			return "", object.Nil, object.TypeError.Errorf("action must be a string, not '%s'", fields.At(0).TypeName())
		}
		if ok, err = w.matches(t, fields.Items()); ok {
			return name.String(), filters[i], err
		}
	}
	if err != nil {
		return "", object.Nil, err
	}
	fallback, err := setting(t, "defaultaction", &s.defaultAction, object.StrType)
	if err != nil {
		return "", object.Nil, err
	}
	return object.Unchecked[object.Str](fallback).String(), object.None, nil
}

// matches tests w against a filter's action, message, category, module and line.
func (w *warning) matches(t *object.Thread, filter []object.Value) (bool, error) {
	if ok, err := object.IsSubclass(t, w.category, filter[2]); !ok || err != nil {
		return false, err
	}
	if ok, err := matchesPattern(t, filter[1], w.text); !ok || err != nil {
		return false, err
	}
	if ok, err := matchesPattern(t, filter[3], w.module); !ok || err != nil {
		return false, err
	}
	line, err := object.Size(t, filter[4], object.OverflowError)
	return line == 0 || line == w.line, err
}

func matchesPattern(t *object.Thread, pattern, text object.Value) (bool, error) {
	if pattern.IsNone() {
		return true, nil
	}
	if pattern.Is(object.StrType) {
		return object.Equal(t, pattern, text)
	}
	match, err := object.CallMethod(t, pattern, nameMatch, text)
	if err != nil {
		return false, err
	}
	return object.Truth(t, match)
}

func (w *warning) show(t *object.Thread) error {
	show, err := object.ImportFrom(t, "warnings", "_showwarnmsg")
	if object.ErrorIs(err, object.ImportError) || object.ErrorIs(err, object.AttributeError) {
		report.Stderr(t, fmt.Sprintf("%s:%d: %s", w.filename, w.line, report.Summary(t, w.message.Type(), w.message)))
		return nil
	}
	var record object.Value
	if err == nil {
		record, err = object.ImportFrom(t, "warnings", "WarningMessage")
	}
	if err == nil {
		record, err = object.Call(t, record, w.message, w.category, w.filename.Value(), object.Int(w.line), object.None, object.None, w.source.OrNone())
	}
	if err == nil {
		_, err = object.Call(t, show, record)
	}
	return err
}
