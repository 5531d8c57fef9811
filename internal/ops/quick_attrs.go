package ops

import "github.com/gorgon-py/gorgon/internal/object"

// Attributes of objects of any class, for callers that can run no Python code.

func (c *AttrCache) look(v object.Value, name *object.Str) object.Value {
	switch c.Kind {
	case AttrInline:
		return v.FieldAt(c.Offset).Load()
	case AttrInClass:
		return c.Binding.Value()
	case AttrInDict:
		if x := object.OwnAttr(v, name); !x.IsNil() || !c.Binding.Plain() {
			return x
		}
		return c.Binding.Value()
	case AttrTupleItem:
		return object.Unchecked[object.Tuple](v).Get(int(c.Offset))
	case AttrMethod:
		if c.Value.Is(object.FunctionType) {
			return object.NewMethod(c.Value, v)
		}
	}
	return object.Nil
}

func init() {
	AddFrameless("builtins.isinstance", 2, Frameless{Returns: object.BoolType, Func: func(_ *object.Thread, v, class, _, _ object.Value) object.Value {
		if is, sure := object.IsInstanceSimple(v.Type(), class); sure {
			return object.Bool(is)
		}
		return object.Nil
	}})
	AddFrameless("builtins.getattr", 2, Frameless{Func: quickGetAttr})
	AddFrameless("builtins.getattr", 3, Frameless{Func: quickGetAttr})
	AddFrameless("builtins.hasattr", 2, Frameless{Func: quickHasAttr, Returns: object.BoolType})
}

func quickGetAttr(_ *object.Thread, v, given, fallback, _ object.Value) object.Value {
	name, ok := object.ExactStr(given)
	if !ok {
		return object.Nil
	}
	if class, ok := object.AsType(v); ok {
		return quickClassAttr(class, name, fallback)
	}
	if inClass := v.Type().Bind(name); !inClass.Value().IsNil() || !v.Type().HasGenericGetAttr() {
		return sharedGet(v, name, inClass).look(v, name)
	}
	return or(object.OwnAttr(v, name), fallback)
}

func quickClassAttr(class *object.Type, name *object.Str, fallback object.Value) object.Value {
	meta := class.Value().Type()
	if !object.SameSlot(&meta.Slots().GetAttr, &object.TypeType.Slots().GetAttr) || !meta.Lookup(name).IsNil() {
		return object.Nil
	}
	found := class.Lookup(name)
	if found.IsNil() || object.BindsAsMethod(found) || found.Type().Slots().DescrGet == nil {
		return or(found, fallback)
	}
	return object.Nil
}

func quickHasAttr(t *object.Thread, v, name, _, _ object.Value) object.Value {
	if x := quickGetAttr(t, v, name, Ended, object.Nil); !x.IsNil() {
		return object.Bool(x != Ended)
	}
	return object.Nil
}
