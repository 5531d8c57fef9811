package ops

import (
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// CallKind says how a call site calls one callee.
type CallKind uint8

// The kinds of CallCache.
const (
	// CallGeneric takes the callee's slot.
	CallGeneric CallKind = iota
	// CallDirect puts each argument in its place among Values, and calls Direct.
	// If that returns Nil and no error, it has declined.
	CallDirect
	// CallArranged is CallDirect for more parameters. It follows Arrangement.
	CallArranged
	// CallStatic makes an instance of a built-in type with New, and then Init unless that is nil.
	CallStatic
	// CallInit allocates a plain instance and runs Function, its __init__, unless that is nil.
	CallInit
	// CallBuiltOn makes an instance of a class with New, that of its built-in base, and runs its __init__: Function, or else Init.
	CallBuiltOn
	// CallNew runs Function, the __new__ of a class whose __init__ does nothing.
	CallNew
	// CallInstance runs Function, the __call__ of instances with Shape. It has no Callee.
	CallInstance
)

// CallCache is the immutable record of a call site's callee.
type CallCache struct {
	Callee object.Value
	// Bound is set if the site has called Callee, a method descriptor, as a bound method, whose receiver Count includes.
	Bound bool
	Count int // of the arguments
	Kind  CallKind

	Places [object.MaxDirect]uint8
	Values [object.MaxDirect]object.Value
	Direct object.DirectFunc
	// Arrangement has a class that is being called among its defaults.
	Arrangement *object.Arrangement
	// Name names a built-in callee, as in "builtins.len" or "list.append".
	Name string
	// Receiver, if set, must accept the first argument.
	Receiver *object.Type

	New, Init *object.Native

	Function *object.Function
	Shape    *object.Shape
	// Binding goes stale with any of a class's special methods.
	Binding *object.Binding
}

// NoCall is the empty cache.
var NoCall = new(CallCache)

var (
	nameCall = object.Intern("__call__")
	nameInit = object.Intern("__init__")
	nameNew  = object.Intern("__new__")
)

// PlanBound is PlanCall for a built-in method that is bound to an instance. The record does not keep that alive.
func PlanBound(method *object.Builtin, n int, kw *object.Tuple) *CallCache {
	c := &CallCache{Bound: true}
	if method.Owner != nil {
		if unbound, ok := object.AsBuiltin(method.Owner.Lookup(method.Name).OrNone()); ok && unbound.Native == method.Native && object.BindsAsMethod(unbound.Value()) {
			c = PlanCall(unbound.Value(), n+1, kw)
			c.Bound = true
		}
	}
	return c
}

// PlanCall works out how to call a class, an instance of one or an unbound built-in with n
// arguments, of which kw names the last. It returns nil for other callees,
// which a cache should not keep alive.
func PlanCall(callee object.Value, n int, kw *object.Tuple) *CallCache {
	class, isClass := object.AsType(callee)
	b, isBuiltin := object.AsBuiltin(callee)
	if typ := callee.Type(); typ.Has(object.Heap) && (!isClass || typ.Lookup(nameCall).OrNone().Is(object.FunctionType)) {
		return planInstance(callee.Shape())
	} else if !isClass && (!isBuiltin || !b.Self.IsNil()) {
		return nil
	}
	c := &CallCache{Callee: callee, Count: n, Places: [...]uint8{0, 1, 2, 3}}
	if !isClass || !class.Has(object.Heap) {
		c.Name = builtinName(callee)
	}
	switch quick := quickCalls[quickKey{c.Name, n}]; {
	case isClass && class.Has(object.Heap):
		c.planClass(class)
	case quick != nil && kw == nil:
		c.Kind, c.Direct = CallDirect, quick
	case isClass:
		c.planStatic(class, kw)
	case callee.Is(object.BuiltinType):
		c.planNative(b.Native, object.Nil, kw)
	case callee.Is(object.MethodDescriptorType), callee.Is(object.WrapperDescriptorType):
		c.Receiver = b.Owner
		c.planNative(b.Native, object.Nil, kw)
	}
	return c
}

func planInstance(shape *object.Shape) *CallCache {
	c := &CallCache{Shape: shape, Binding: shape.Type.Bind(nameCall)}
	if fn, ok := object.AsFunction(c.Binding.Value().OrNone()); ok {
		c.Kind, c.Function = CallInstance, fn
	}
	return c
}

// planNative plans a call of n with first, unless that is Nil, before the arguments.
func (c *CallCache) planNative(n *object.Native, first object.Value, kw *object.Tuple) {
	if e := n.Entry(); e.Arranger == nil {
		c.planDirect(&e.Direct, first, kw)
	} else if first.IsNil() {
		c.Arrangement = e.Arranger.Arrange(c.Count, kw)
	} else if a := e.Arranger.Arrange(c.Count+1, kw); a != nil {
		a.Defaults[a.Places[0]], a.Places, c.Arrangement = first, a.Places[1:], a
	}
	if c.Arrangement != nil {
		c.Kind = CallArranged
	}
}

// planDirect places the arguments after first, unless that is Nil, if they fit.
func (c *CallCache) planDirect(d *object.Direct, first object.Value, kw *object.Tuple) {
	var keywords []object.Value
	if kw != nil {
		keywords = kw.Items()
	}
	skip, positional := 0, c.Count-len(keywords)
	if !first.IsNil() {
		skip = 1
	}
	if !d.Fits(skip+positional) || skip+c.Count > object.MaxDirect {
		return
	}
	for i := range c.Count {
		place := skip + i
		if i >= positional {
			if place = slices.Index(d.Keywords[:], object.Unchecked[object.Str](keywords[i-positional])); place < skip+positional {
				return
			}
		}
		c.Places[i] = uint8(place)
	}
	c.Kind, c.Direct, c.Values = CallDirect, d.Func, d.Defaults
	if skip != 0 {
		c.Values[0] = first
	}
}

func (c *CallCache) planStatic(class *object.Type, kw *object.Tuple) {
	constructor, ok := object.AsBuiltin(class.Lookup(nameNew).OrNone())
	init, hasInit := object.AsBuiltin(class.Lookup(nameInit).OrNone())
	if !ok || !hasInit || constructor.Constructor == nil || constructor.Owner == object.ObjectType ||
		class == object.TypeType || class.Has(object.NoNew) || class.IsSubtype(object.OSError) || class.IsSubtype(object.BaseExceptionGroup) {
		return // these may make an instance of another class, or none
	}
	if c.Kind, c.New = CallStatic, constructor.Constructor; init.Owner != object.ObjectType {
		c.Init = init.Native
	} else {
		c.planNative(c.New, class.Value(), kw)
	}
}

// Construct makes the call that c describes, which has a New and no Function.
func (c *CallCache) Construct(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	v, err := c.New.InvokeOn(t, c.Callee, args, kw)
	if err == nil && c.Init != nil && c.Init.Owner.Accepts(v) {
		_, err = c.Init.InvokeOn(t, v, args, kw)
	}
	return v, err
}

// plainBases holds built-in types whose __new__ always makes an instance of the class that it is given.
var plainBases = map[*object.Type]bool{
	object.DictType: true, object.ListType: true, object.SetType: true, object.BaseException: true,
}

func (c *CallCache) planClass(class *object.Type) {
	c.Binding = class.Bind(nameInit)
	init, constructor := c.Binding.Value().OrNone(), class.Lookup(nameNew).OrNone()
	if fn, ok := object.AsFunction(init); (ok || c.Count == 0 && definer(class, nameInit) == object.ObjectType) && definer(class, nameNew) == object.ObjectType &&
		class.StaticBase() == object.ObjectType && class.Slots().Finalize == nil {
		c.Kind, c.Function = CallInit, fn
	} else if base := class.StaticBase(); plainBases[definer(class, nameNew)] && base.Lookup(nameNew) == constructor &&
		(ok || base.Lookup(nameInit) == init && !base.IsSubtype(object.BaseException)) { // calling the class is the shorter way to those
		if c.Kind, c.Function, c.New = CallBuiltOn, fn, object.Unchecked[object.Builtin](constructor).Constructor; !ok {
			c.Init = object.Unchecked[object.Builtin](init).Native
		}
	} else if constructor.Is(object.StaticMethodType) && definer(class, nameInit) == object.ObjectType {
		if fn, ok := object.AsFunction(object.Unchecked[object.Decorated](constructor).Callable.Load().OrNone()); ok {
			c.Kind, c.Function = CallNew, fn
		}
	}
}

// SharedConstruction returns a record that Constructs callee with n arguments, or nil. It is for sites
// that call many classes, and is kept with the class.
func SharedConstruction(callee object.Value, n int) *CallCache {
	class, ok := object.AsType(callee)
	if !ok || !class.Has(object.Heap) {
		return nil
	}
	c := (*CallCache)(unsafe.Pointer(class.Construction.Load()))
	if c == nil || !c.Binding.Valid() {
		c = &CallCache{Callee: callee}
		c.planClass(class)
		class.Construction.Store((*struct{})(unsafe.Pointer(c)))
	}
	if c.Kind == CallGeneric || c.Kind == CallInit && c.Function == nil && n > 0 || !c.Constructs() {
		return nil
	}
	return c
}

// Constructs reports whether c, of kind CallInit, CallBuiltOn or CallNew, still describes calling its class.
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
