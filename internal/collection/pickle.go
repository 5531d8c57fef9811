package collection

import "github.com/gorgon-py/gorgon/internal/object"

var nameGetState = object.Intern("__getstate__")

// Tuple returns a tuple of items as a Value.
func Tuple(items ...object.Value) object.Value { return object.NewTuple(items...).Value() }

// CallerBuiltins returns the built-in namespace of the calling Python frame. The builtins module sets it.
var CallerBuiltins func(t *object.Thread) object.Value

// Builtin looks up a built-in name, which may run Python code.
func Builtin(t *object.Thread, name string) (object.Value, error) {
	v, err := object.LookupItem(t, CallerBuiltins(t), object.Intern(name).Value())
	if v.IsNil() && err == nil {
		err = object.AttributeError.Errorf("%s", name)
	}
	return v, err
}

// ReduceToItems returns the __reduce__ of an iterator that has the given items left.
func ReduceToItems(t *object.Thread, items []object.Value) (object.Value, error) {
	iter, err := Builtin(t, "iter")
	if err != nil {
		return object.Nil, err
	}
	return Tuple(iter, Tuple(object.NewList(t, items...).Value())), nil
}

// ReduceByCopy is ReduceToItems for the items that spare, a copy of an iterator, gives.
func ReduceByCopy(t *object.Thread, spare object.Value) (object.Value, error) {
	items, err := object.Collect(t, spare)
	if err != nil {
		return object.Nil, err
	}
	return ReduceToItems(t, items)
}

// State is v.__getstate__().
func State(t *object.Thread, v object.Value) (object.Value, error) {
	return object.CallMethod(t, v, nameGetState)
}

// StateIndex converts the argument of an iterator's __setstate__.
func StateIndex(state object.Value) (int, error) {
	if !object.IsInt(state) {
		return 0, object.TypeError.Errorf("an integer is required")
	}
	n, ok := object.AsInt64(state)
	if !ok {
		return 0, object.OverflowError.Errorf("Python int too large to convert to C ssize_t")
	}
	return int(n), nil
}

// SizeOf returns the __sizeof__ of a container with that many bytes of storage.
func SizeOf(v object.Value, storage int) (object.Value, error) {
	return object.Int(int(v.Type().GoType().Size()) + storage), nil
}
