package ops

import "github.com/gorgon-py/gorgon/internal/object"

// Attributes of objects of any class, for machine code at sites that see too many to list.

// QuickMethod returns the function of v's class that v.name would bind, or Nil.
func QuickMethod(_ *object.Thread, v object.Value, name *object.Str) object.Value {
	if c := SharedGet(v, name); c.Kind == AttrMethod || c.Kind == AttrInDict && object.BindsAsMethod(c.Value.OrNone()) && object.OwnAttr(v, name).IsNil() {
		return c.Value
	}
	return object.Nil
}

// QuickAttr returns v.name, or Nil if that may take more than a look.
func QuickAttr(_ *object.Thread, v object.Value, name *object.Str) object.Value {
	switch c := SharedGet(v, name); c.Kind {
	case AttrInline:
		return v.FieldAt(c.Offset).Load()
	case AttrInClass:
		return c.Binding.Value()
	case AttrInDict:
		return object.OwnAttr(v, name)
	case AttrTupleItem:
		return object.Unchecked[object.Tuple](v).Get(int(c.Offset))
	case AttrMethod:
		if c.Value.Is(object.FunctionType) {
			return object.NewMethod(c.Value, v)
		}
	}
	return object.Nil
}
