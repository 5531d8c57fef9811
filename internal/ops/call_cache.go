package ops

import "github.com/gorgon-py/gorgon/internal/object"

// CallKind says how a call site calls one callee.
type CallKind uint8

// The kinds of CallCache.
const (
	// CallGeneric takes the callee's slot.
	CallGeneric CallKind = iota
	// CallQuick tries Quick first.
	CallQuick
	// CallInit allocates a plain instance and runs Function, its __init__.
	CallInit
	// CallNew runs Function, the __new__ of a class whose __init__ does nothing.
	CallNew
)

// QuickFunc is a built-in's short way for up to three positional arguments, the
// rest being Nil. It returns Nil and no error to decline.
type QuickFunc = func(t *object.Thread, a, b, c object.Value) (object.Value, error)

// CallCache is the immutable record of a call site's callee.
type CallCache struct {
	Callee   object.Value
	Kind     CallKind
	Quick    QuickFunc
	Count    int // the number of arguments that Quick is for
	Function *object.Function
	// Binding goes stale with any of a class's special methods.
	Binding *object.Binding
}

// NoCall is the empty cache.
var NoCall = new(CallCache)

var (
	nameInit = object.Intern("__init__")
	nameNew  = object.Intern("__new__")
)

// PlanCall works out how to call callee with n positional arguments, and perhaps keywords.
func PlanCall(callee object.Value, n int, keywords bool) *CallCache {
	c := &CallCache{Callee: callee, Count: n}
	if class, ok := object.AsType(callee); ok && class.Has(object.Heap) {
		c.planClass(class)
	} else if c.Quick = quickCalls[quickKey{builtinName(callee), n}]; c.Quick != nil && !keywords {
		c.Kind = CallQuick
	}
	return c
}

func (c *CallCache) planClass(class *object.Type) {
	c.Binding = class.Bind(nameInit)
	init, constructor := c.Binding.Value().OrNone(), class.Lookup(nameNew).OrNone()
	if fn, ok := object.AsFunction(init); ok && definer(class, nameNew) == object.ObjectType &&
		class.StaticBase() == object.ObjectType && class.Slots().Finalize == nil {
		c.Kind, c.Function = CallInit, fn
	} else if constructor.Is(object.StaticMethodType) && definer(class, nameInit) == object.ObjectType {
		if fn, ok := object.AsFunction(object.Unchecked[object.Decorated](constructor).Callable.Load().OrNone()); ok {
			c.Kind, c.Function = CallNew, fn
		}
	}
}

// Constructs reports whether c, of kind CallInit or CallNew, still describes calling its class.
func (c *CallCache) Constructs() bool {
	class := object.Unchecked[object.Type](c.Callee)
	return c.Binding.Valid() && !class.Has(object.Abstract) &&
		(c.Callee.Is(object.TypeType) || object.SameSlot(&c.Callee.Type().Slots().Call, &object.TypeType.Slots().Call))
}

// InitAfterNew runs the __init__ of v, which class.__new__ has returned, if Python would.
func InitAfterNew(t *object.Thread, class *object.Type, v object.Value, args []object.Value, kw *object.Tuple) error {
	if !v.IsA(class) {
		return nil
	}
	result, err := object.CallFoundKw(t, v.Type().Lookup(nameInit), v, args, kw)
	if err == nil && !result.IsNone() {
		return object.BadInitResult(result)
	}
	return err
}
