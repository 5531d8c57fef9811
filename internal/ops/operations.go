package ops

import "github.com/gorgon-py/gorgon/internal/object"

// Whole instructions as functions of their operands, which machine code calls in place of
// their handlers. One that returns Nil and no error has left its work to the handler.

// CallFew calls anything but a Python function or class with up to three arguments. The first Nil ends them.
func CallFew(t *object.Thread, callee, a, b, c object.Value) (object.Value, error) {
	n := 3
	switch {
	case a.IsNil():
		n = 0
	case b.IsNil():
		n = 1
	case c.IsNil():
		n = 2
	}
	typ := callee.Type()
	if builtin := object.Unchecked[object.Builtin](callee); typ == object.BuiltinType || typ == object.MethodWrapperType {
		if d := builtin.Direct(); builtin.Self.IsNil() && d.Fits(n) {
			return d.Func(t, or(a, d.Defaults[0]), or(b, d.Defaults[1]), or(c, d.Defaults[2]), d.Defaults[3])
		} else if !builtin.Self.IsNil() && d.Fits(n+1) {
			return d.Func(t, builtin.Self, or(a, d.Defaults[1]), or(b, d.Defaults[2]), or(c, d.Defaults[3]))
		}
	}
	call := typ.Slots().Call
	if call == nil || typ == object.FunctionType || typ == object.MethodType || typ.Has(object.Heap) ||
		typ == object.TypeType && object.Unchecked[object.Type](callee).Has(object.Heap) {
		return object.Nil, nil
	}
	args := t.Push(3)
	args[0], args[1], args[2] = a, b, c
	v, err := call(t, callee, args[:n], nil)
	t.Pop(args[:n])
	if v.IsNil() && err == nil {
		err = ReturnedNothing(t, callee)
	}
	return v, err
}

func or(v, otherwise object.Value) object.Value {
	if v.IsNil() {
		return otherwise
	}
	return v
}

// ReturnedNothing is the error for a built-in that gave neither a value nor an error.
func ReturnedNothing(t *object.Thread, callee object.Value) error {
	return object.SystemError.Errorf("%s returned nothing without raising an exception", object.SafeRepr(t, callee))
}

func asBool(truth bool, err error) (object.Value, error) { return object.Bool(truth), err }

// TestComparison is bool(a op b).
func TestComparison(t *object.Thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
	return asBool(CompareBool(t, a, b, op))
}

// TestMembership is `item in container`.
func TestMembership(t *object.Thread, container, item object.Value) (object.Value, error) {
	return asBool(object.Contains(t, container, item))
}

// TestTruth is bool(v).
func TestTruth(t *object.Thread, v object.Value) (object.Value, error) {
	return asBool(object.Truth(t, v))
}

// StoreItem is SetItem, and returns None.
func StoreItem(t *object.Thread, container, key, x object.Value) (object.Value, error) {
	return object.None, SetItem(t, container, key, x)
}
