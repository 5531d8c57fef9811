package ops

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// AttrKind says how an attribute of objects with some shape is found or stored.
type AttrKind uint8

// The kinds of AttrCache.
const (
	// AttrUnknown ends a chain.
	AttrUnknown AttrKind = iota
	// AttrInline is at Offset in the object. A store then sets the shape Then, if that is not nil.
	AttrInline
	// AttrMethod is Value, a function in the class that the object cannot shadow.
	AttrMethod
	// AttrTupleItem is the item with the index Offset.
	AttrTupleItem
	// AttrInDict is in the object's dict, probably as Key at the position Offset, or else in the class.
	AttrInDict
	// AttrInClass is the binding's value, a plain one that the object cannot shadow.
	AttrInClass
	// AttrProperty goes through Value, a property.
	AttrProperty
	// AttrDescriptor goes through Value, some other built-in descriptor.
	AttrDescriptor
	// AttrDecorated is Value, a static or a class method that the object cannot shadow.
	AttrDecorated
	// AttrOfClass is an attribute of the class Value, not of an instance.
	AttrOfClass
	// AttrUserDefined has Value in the class, an object whose own class may become any kind of descriptor.
	// Unless that is a data descriptor, Own applies, where it is not nil.
	AttrUserDefined
	// AttrHooked goes to the class's __setattr__, or to its __getattr__ as the object cannot have the attribute. That is a Python function.
	AttrHooked
	// AttrGeneric takes the type's slot.
	AttrGeneric
)

// AttrCache is an immutable record of an inline cache, and the head of a chain
// of them. It holds for objects with Shape while Binding is valid.
type AttrCache struct {
	Shape   *object.Shape
	Binding *object.Binding
	Kind    AttrKind
	length  uint8 // of the chain
	// WasPresent is set for AttrInDict if Offset is more than a guess.
	WasPresent bool
	Offset     uintptr
	Value      object.Value
	Key        object.Value
	Then       *object.Shape
	Next       *AttrCache
	// Also is a second binding that must stay valid, for the kinds that need one.
	Also *object.Binding
	Own  *AttrCache
}

// NoAttrs is the empty chain.
var NoAttrs = &AttrCache{Binding: new(object.Binding)}

// A shared chain has the shapes of one class, and a site has those of many.
const maxChain, maxSharedChain = 6, 32

// Find returns the record for a shape, or NoAttrs.
func (c *AttrCache) Find(shape *object.Shape) *AttrCache {
	for c.Shape != shape && c.Next != nil {
		c = c.Next
	}
	return c
}

// Holds reports whether c, from Find, applies to v.
func (c *AttrCache) Holds(v object.Value) bool {
	return c.Kind != AttrUnknown && c.Binding.Valid() && (c.Also == nil || c.Also.Valid()) && (c.Kind != AttrOfClass || c.Value == v)
}

// HasKind reports whether the chain has a record of a kind.
func (c *AttrCache) HasKind(kind AttrKind) bool {
	return c.Next != nil && (c.Kind == kind || c.Next.HasKind(kind))
}

// HasOnly reports whether all of the chain's records are of the kinds.
func (c *AttrCache) HasOnly(kinds ...AttrKind) bool {
	return c.Next == nil || slices.Contains(kinds, c.Kind) && c.Next.HasOnly(kinds...)
}

// Full reports whether the chain takes no more shapes.
func (c *AttrCache) Full() bool { return c.length >= maxChain }

// Before makes the new record c the head of a copy of chain, less what c
// replaces, what is stale and what no longer fits.
func (c *AttrCache) Before(chain *AttrCache) *AttrCache {
	last := c
	for c.length = 1; chain.Next != nil && c.length < maxChain; chain = chain.Next {
		if chain.Shape != c.Shape && chain.Binding.Valid() {
			kept := *chain
			last.Next, last = &kept, &kept
			c.length++
		}
	}
	last.Next = NoAttrs
	return c
}

var (
	nameGetAttr      = object.Intern("__getattr__")
	nameGetAttribute = object.Intern("__getattribute__")
	nameSetAttr      = object.Intern("__setattr__")
)

// definer returns the built-in type whose method typ has under name, or nil.
func definer(typ *object.Type, name *object.Str) *object.Type {
	if b, ok := object.AsBuiltin(typ.Lookup(name).OrNone()); ok && b.Name == name && b.Self.IsNil() {
		return b.Owner
	}
	return nil
}

func isHook(typ *object.Type, name *object.Str) bool {
	return typ.Lookup(name).OrNone().Is(object.FunctionType)
}

// PlanGet works out how to read the attribute name of objects like v.
func PlanGet(v object.Value, name *object.Str) *AttrCache {
	shape := v.Shape()
	typ := shape.Type
	// The binding comes first: a later change to anything read below makes it stale.
	c := &AttrCache{Shape: shape, Binding: typ.Bind(name), Kind: AttrGeneric}
	switch definer(typ, nameGetAttribute) {
	case object.ObjectType:
		if _, isClass := object.AsType(v); !isClass {
			c.planInstanceGet(v, name)
		}
	case object.ModuleType:
		if c.Binding.Value().IsNil() {
			c.planDict(v, name)
		}
	case object.TypeType:
		if class, ok := object.AsType(v); ok && !overrides(c.Binding.Value()) {
			c.Kind, c.Value, c.Binding, c.Also = AttrOfClass, v, class.Bind(name), c.Binding
		} else if c.Value = c.Binding.Value(); ok && c.Value.Is(object.GetSetType) && typ.Lookup(nameGetAttr).IsNil() {
			c.Kind = AttrDescriptor
		}
	}
	return c
}

// SharedGet is PlanGet for a site whose own chain is full. It keeps records with v's class, for all such sites.
func SharedGet(v object.Value, name *object.Str) *AttrCache {
	return sharedGet(v, name, v.Type().Bind(name))
}

func sharedGet(v object.Value, name *object.Str, inClass *object.Binding) *AttrCache {
	return sharedRecord(v, name, &inClass.ReadRecords, PlanGet)
}

// SharedSet is SharedGet for PlanSet.
func SharedSet(v object.Value, name *object.Str) *AttrCache {
	return sharedRecord(v, name, &v.Type().Bind(name).StoreRecords, PlanSet)
}

// A Planner is PlanGet or PlanSet.
type Planner func(v object.Value, name *object.Str) *AttrCache

func sharedRecord(v object.Value, name *object.Str, records *object.Ref[struct{}], plan Planner) *AttrCache {
	if _, isClass := object.AsType(v); isClass {
		return NoAttrs
	}
	chain := cmp.Or((*AttrCache)(unsafe.Pointer(records.Load())), NoAttrs)
	if c := chain.Find(v.Shape()); c.Holds(v) {
		return c
	} else if chain.length >= maxSharedChain {
		return NoAttrs
	}
	c := plan(v, name)
	c.Next, c.length = chain, chain.length+1
	records.Store((*struct{})(unsafe.Pointer(c)))
	return c
}

// overrides reports whether an attribute of a metaclass may come before that of its class.
func overrides(inMeta object.Value) bool {
	return !inMeta.IsNil() && (inMeta.Type().Has(object.Heap) || inMeta.Type().Slots().DescrSet != nil)
}

// mayChangeClass reports whether v may become a descriptor, or cease to be one.
func mayChangeClass(v object.Value) bool { return v.Type().Has(object.Heap) || v.Is(object.ModuleType) }

func (c *AttrCache) planInstanceGet(v object.Value, name *object.Str) {
	typ, found := c.Shape.Type, c.Binding.Value()
	c.Value = found
	switch {
	case !found.IsNil() && mayChangeClass(found):
		if own := (&AttrCache{Shape: c.Shape, Binding: c.Binding}); typ.HasGenericGetAttr() {
			if c.Kind = AttrUserDefined; own.planOwn(v, name) {
				c.Own = own
			}
		}
	case !found.IsNil() && found.Type().Slots().DescrSet != nil:
		c.planDataDescriptor(v)
	case c.planOwn(v, name):
	case found.IsNil() && isHook(typ, nameGetAttr):
		c.Kind = AttrHooked
	case found.IsNil():
	case object.BindsAsMethod(found):
		c.Kind = AttrMethod
	case found.Is(object.StaticMethodType), found.Is(object.ClassMethodType):
		c.Kind = AttrDecorated
	case c.Binding.Plain():
		c.Kind = AttrInClass
	}
}

// planOwn plans for an attribute that v holds itself, and reports whether v may have one.
func (c *AttrCache) planOwn(v object.Value, name *object.Str) bool {
	switch {
	case c.Shape.Offset(name) != 0:
		c.Kind, c.Offset = AttrInline, c.Shape.Offset(name)
	case !c.Shape.Inline() && c.Shape.Type.Has(object.HasDict):
		c.planDict(v, name)
	default:
		return false
	}
	return true
}

func (c *AttrCache) planDict(v object.Value, name *object.Str) {
	c.Kind, c.Key = AttrInDict, name.Value()
	if d := object.ExistingDict(v); d != nil {
		position := d.Table().FindStr(name)
		c.Offset, c.WasPresent = uintptr(max(position, 0)), position >= 0
	}
}

func (c *AttrCache) planDataDescriptor(v object.Value) {
	_, isTuple := object.AsTuple(v)
	switch found := c.Value; {
	case c.planSlot(v):
	case found.Is(object.TupleGetterType) && isTuple:
		c.Kind, c.Offset = AttrTupleItem, uintptr(object.Unchecked[object.TupleGetter](found).Index)
	case !c.Shape.Type.Lookup(nameGetAttr).IsNil(): // it must see the descriptor's AttributeError
	case found.Is(object.PropertyType):
		c.Kind = AttrProperty
	case found.Type().Slots().DescrGet != nil:
		c.Kind = AttrDescriptor
	}
}

func (c *AttrCache) planSlot(v object.Value) bool {
	member, ok := object.Cast[object.GetSet](c.Value, object.MemberType)
	if ok = ok && member.Slot >= 0 && c.Shape.Type.IsPlain() && member.Owner.Accepts(v); ok {
		c.Kind, c.Offset = AttrInline, object.SlotOffset(member.Slot)
	}
	return ok
}

// PlanSet works out how to store the attribute name of objects like v.
func PlanSet(v object.Value, name *object.Str) *AttrCache {
	return planSet(v, name, true)
}

// PlanGenericSet is PlanSet for object.__setattr__, whatever v's class has in its place.
func PlanGenericSet(v object.Value, name *object.Str) *AttrCache { return planSet(v, name, false) }

func planSet(v object.Value, name *object.Str, heedClass bool) *AttrCache {
	shape := v.Shape()
	c := &AttrCache{Shape: shape, Binding: shape.Type.Bind(name), Kind: AttrGeneric}
	c.Value = c.Binding.Value()
	_, isClass := object.AsType(v)
	switch found := c.Value; {
	case !isClass && heedClass && isHook(shape.Type, nameSetAttr):
		c.Kind = AttrHooked
	case isClass, heedClass && definer(shape.Type, nameSetAttr) != object.ObjectType:
	case !found.IsNil() && found.Type().Has(object.Heap):
		c.Kind, c.Own = AttrUserDefined, &AttrCache{Shape: shape, Binding: c.Binding, Kind: AttrGeneric}
		c.Own.planOwnStore(v, name)
	case found.OrNone().Is(object.PropertyType):
		c.Kind = AttrProperty
	case !found.IsNil() && found.Type().Slots().DescrSet != nil:
		c.planSlot(v)
	default:
		c.planOwnStore(v, name)
	}
	return c
}

func (c *AttrCache) planOwnStore(v object.Value, name *object.Str) {
	switch shape := c.Shape; {
	case shape.Offset(name) != 0:
		c.Kind, c.Offset = AttrInline, shape.Offset(name)
	case shape.Inline() && shape.With(name) != nil:
		c.Then = shape.With(name)
		c.Kind, c.Offset = AttrInline, c.Then.Offset(name)
	case shape.Type.Has(object.HasDict):
		c.planDict(v, name)
	}
}

// storing returns the record that says where c, which is for a store, puts the attribute now.
func (c *AttrCache) storing() *AttrCache {
	if c.Kind == AttrUserDefined && c.Value.Type().Slots().DescrSet == nil {
		return c.Own
	}
	return c
}

// PlanSpecial finds the first of the special methods that v's type has. The
// kind is AttrMethod if that is a Python function. Offset says which it is, and Key is the first name.
func PlanSpecial(v object.Value, names ...*object.Str) *AttrCache {
	c := &AttrCache{Shape: v.Shape(), Kind: AttrGeneric, Key: names[0].Value()}
	for i, name := range names {
		// A change to any special method makes all of the type's bindings stale.
		c.Binding, c.Also = c.Shape.Type.Bind(name), c.Binding
		if c.Value, c.Offset = c.Binding.Value(), uintptr(i); !c.Value.IsNil() {
			if _, ok := object.AsFunction(c.Value); ok {
				c.Kind = AttrMethod
			}
			break
		}
	}
	return c
}

// Get reads the attribute through c, which holds for v. If method is set and the
// attribute is a function of the class, it comes unbound, with self set.
func (c *AttrCache) Get(t *object.Thread, v object.Value, name *object.Str, method bool) (x, self object.Value, err error) {
	switch c.Kind {
	case AttrInline:
		x = v.FieldAt(c.Offset).Load()
	case AttrTupleItem:
		x = object.Unchecked[object.Tuple](v).Get(int(c.Offset))
	case AttrInClass:
		x = c.Binding.Value()
	case AttrInDict:
		if x = c.look(v, name); !x.IsNil() || c.Value.IsNil() || !object.BindsAsMethod(c.Value) {
			break
		}
		fallthrough
	case AttrMethod:
		if method {
			return c.Value, v, nil
		}
		x, err = object.BindFound(t, c.Value, v)
	case AttrDescriptor:
		x, err = object.BindFound(t, c.Value, v)
	case AttrDecorated:
		if x, self = undecorated(c.Value, c.Shape.Type.Value(), method); !x.IsNil() {
			return x, self, nil
		}
	case AttrUserDefined:
		if slots := c.Value.Type().Slots(); c.Own != nil && (slots.DescrSet == nil || slots.DescrGet == nil) {
			return c.Own.Get(t, v, name, method)
		}
		x, err = object.BindFound(t, c.Value, v)
		err = object.NoteAttribute(err, v, name)
	case AttrOfClass:
		return c.fromClass(t, v, name, method)
	}
	if x.IsNil() && err == nil {
		x, err = object.GetAttr(t, v, name)
	}
	return x, object.Nil, err
}

// Hinted returns an AttrInDict attribute if it is where it was before, or Nil.
func (c *AttrCache) Hinted(d *object.Dict) object.Value {
	if tab := d.Table(); int(c.Offset) < tab.Used() {
		if entry := tab.Entry(int(c.Offset)); entry.Key.Load() == c.Key {
			return entry.Value.Load()
		}
	}
	return object.Nil
}

func (c *AttrCache) fromClass(t *object.Thread, class object.Value, name *object.Str, method bool) (x, self object.Value, err error) {
	switch x = c.Binding.Value(); {
	case x.IsNil():
	case object.BindsAsMethod(x), x.Type().Slots().DescrGet == nil:
		return x, object.Nil, nil
	default:
		if x, self = undecorated(x, class, method); !x.IsNil() {
			return x, self, nil
		}
	}
	x, err = object.GetAttr(t, class, name)
	return x, object.Nil, err
}

// undecorated is Get for a static method, or for a class method that is being called. Otherwise it returns Nil.
func undecorated(found, class object.Value, method bool) (x, self object.Value) {
	if found.Is(object.StaticMethodType) {
		x = object.Unchecked[object.Decorated](found).Callable.Load()
	} else if method && found.Is(object.ClassMethodType) {
		x, self = object.Unchecked[object.Decorated](found).Callable.Load(), class
	}
	return x, self
}

// Set stores the attribute through c, which holds for v.
func (c *AttrCache) Set(t *object.Thread, v object.Value, name *object.Str, x object.Value) error {
	switch c = c.storing(); c.Kind {
	case AttrInline:
		lock := object.AttrLock(v)
		t.Acquire(lock)
		unchanged := v.ObjectShape() == c.Shape
		if unchanged {
			c.StoreInline(v, x)
		}
		t.Release(lock)
		if unchanged {
			return nil
		}
	case AttrInDict:
		object.SetOwnAttr(t, v, name, x)
		return nil
	}
	return object.SetAttr(t, v, name, x)
}

// StoreInline stores an AttrInline attribute. The caller holds the object's lock.
func (c *AttrCache) StoreInline(v, x object.Value) {
	v.FieldAt(c.Offset).Store(x)
	if c.Then != nil {
		v.SetShape(c.Then)
	}
}

// StoreIfOwned stores the attribute if that takes no more than StoreInline, and reports whether it did.
func (c *AttrCache) StoreIfOwned(t *object.Thread, v, x object.Value) bool {
	stores := c.Kind == AttrInline && t.MayWrite(object.AttrLock(v)) && v.ObjectShape() == c.Shape
	if stores {
		c.StoreInline(v, x)
	}
	return stores
}

// Swap is the Swapper of an attribute that c, which holds for v, would store.
func (c *AttrCache) Swap(t *object.Thread, v object.Value, name *object.Str, old, x object.Value) (object.Value, error) {
	// Another thread may add an attribute, or move them all to a dict.
	for c = c.storing(); c.Kind == AttrInline; c = PlanSet(v, name).storing() {
		if current, held := c.swapInline(t, v, old, x); held {
			return current, nil
		}
	}
	if c.Kind == AttrInDict {
		return SwapInDict(t, object.InstanceDict(t, v), name.Value(), old, x)
	}
	if slot := object.SlotOf(v, c.Value); slot != nil && definer(v.Type(), nameSetAttr) == object.ObjectType {
		t.Acquire(object.AttrLock(v))
		defer t.Release(object.AttrLock(v))
		return SwapField(slot, old, x), nil
	}
	if class, ok := object.AsType(v); ok && class.Has(object.Heap) && c.Value.IsNil() && definer(v.Type(), nameSetAttr) == object.TypeType {
		return class.SwapAttr(t, name, func(current object.Value) bool { return Supersedes(current, old) }, x), nil
	}
	return object.Nil, c.Set(t, v, name, x)
}

// swapInline does nothing unless c still held for v.
func (c *AttrCache) swapInline(t *object.Thread, v, old, x object.Value) (current object.Value, held bool) {
	t.Acquire(object.AttrLock(v))
	if held = v.ObjectShape() == c.Shape; held && c.Then == nil {
		current = SwapField(v.FieldAt(c.Offset), old, x)
	} else if held {
		c.StoreInline(v, x)
	}
	t.Release(object.AttrLock(v))
	return current, held
}
