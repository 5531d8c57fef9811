package ops

import "github.com/gorgon-py/gorgon/internal/object"

// GlobalCache is the immutable record of where a global or built-in name is kept.
type GlobalCache struct {
	Table *object.DictTable // of the globals
	Place *object.Field
	// For a built-in, the globals must have gained no name, and the built-ins must not have moved.
	Builtins      *object.Dict
	BuiltinsTable *object.DictTable
	Used          int
}

// NoGlobal is the empty cache.
var NoGlobal = new(GlobalCache)

// InGlobals reports whether the name is a global of fn at Place, unless that is Nil.
func (c *GlobalCache) InGlobals(fn *object.Function) bool {
	return fn.Globals.Table() == c.Table && c.Builtins == nil
}

// InBuiltins reports whether the name is a built-in of fn at Place, unless that is Nil.
func (c *GlobalCache) InBuiltins(fn *object.Function) bool {
	return fn.Globals.Table() == c.Table && c.Table.Used() == c.Used &&
		fn.Builtins == c.Builtins.Value() && c.Builtins.Table() == c.BuiltinsTable
}

// PlanGlobal works out where fn finds name.
func PlanGlobal(fn *object.Function, name *object.Str) *GlobalCache {
	tab := fn.Globals.Table()
	used := tab.Used()
	if used == 0 || !fn.Globals.Value().Is(object.DictType) { // empty dicts share a table
		return NoGlobal
	}
	if pos := tab.FindStr(name); pos >= 0 {
		return &GlobalCache{Table: tab, Place: &tab.Entry(pos).Value}
	}
	if builtins, ok := object.ExactDict(fn.Builtins); ok {
		inner := builtins.Table()
		if pos := inner.FindStr(name); pos >= 0 {
			return &GlobalCache{tab, &inner.Entry(pos).Value, builtins, inner, used}
		}
	}
	return NoGlobal
}

// LookupName returns the value of name in a namespace of any type, or Nil.
func LookupName(t *object.Thread, namespace object.Value, name *object.Str) (object.Value, error) {
	if d, ok := object.ExactDict(namespace); ok {
		return d.Get(t, name.Value())
	}
	return object.LookupItem(t, namespace, name.Value())
}

// Global returns the value of a global or built-in name of fn.
func Global(t *object.Thread, fn *object.Function, name *object.Str) (object.Value, error) {
	if v, err := LookupName(t, fn.Globals.Value(), name); !v.IsNil() || err != nil {
		return v, err
	}
	return Builtin(t, fn, name)
}

// Builtin returns the value of a built-in name of fn.
func Builtin(t *object.Thread, fn *object.Function, name *object.Str) (object.Value, error) {
	v, err := LookupName(t, fn.Builtins, name)
	if v.IsNil() && err == nil {
		err = Undefined(name)
	}
	return v, err
}

// Undefined returns the NameError for name.
func Undefined(name *object.Str) error { return NameError("name '%s' is not defined", name) }

// NameError returns a NameError whose format mentions the name once.
func NameError(format string, name *object.Str) error {
	err := object.NameError.Errorf(format, name)
	object.AsError(err).Set("name", name.Value())
	return err
}

// NameBuiltins is the global that holds the built-ins.
var NameBuiltins = object.Intern("__builtins__")

// BuiltinsFor returns the built-ins of code that runs with globals, or otherwise.
func BuiltinsFor(t *object.Thread, globals *object.Dict, otherwise object.Value) object.Value {
	builtins := globals.GetStr(NameBuiltins)
	if builtins.IsNil() {
		return otherwise
	}
	if m, ok := object.AsModule(builtins); ok {
		return m.Dict(t).Value()
	}
	return builtins
}
