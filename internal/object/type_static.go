package object

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// Spec is the Python face of a static type.
type Spec struct {
	Doc string
	// Slots implement operators and protocols. The special methods (__len__,
	// __add__, __radd__, ...) are derived from them, and nil ones are inherited.
	Slots Slots
	// Members lists methods and attributes, __new__ and __init__ among them. It
	// is called when the type is first looked into.
	Members func() []Member
}

// A definition is the sum of a type's Specs. Its slots are kept as a list until they are
// needed, since most types have few, and most programs use few types.
type definition struct {
	Doc     string
	Members func() []Member
	listed  []listedSlot
	slots   Ref[Slots]
}

type listedSlot struct {
	offset uintptr
	fn     unsafe.Pointer
}

// ownSlots returns the slots that a static type does not inherit.
func (typ *Type) ownSlots() *Slots {
	own := typ.spec
	if own.slots.Load() == nil {
		s := new(Slots)
		for _, slot := range slices.Backward(own.listed) { // the first definition of a slot counts
			*s.at(slot.offset) = slot.fn
		}
		own.slots.CompareAndSwap(nil, s)
	}
	return own.slots.Load()
}

// Member is an entry of a static type's or built-in module's namespace.
type Member interface {
	// Build makes the entry. Exactly one of owner and module is set.
	Build(owner *Type, module *Module) (name string, v Value)
}

var (
	staticTypes  []*Type
	typeOfStruct = map[reflect.Type]*Type{}
)

// NewType declares a static type whose instances are Ts. T begins with the
// struct of base, or is the same struct. name includes the module, unless that
// is builtins. Call it only to initialize a package variable, and give the type
// its behaviour with Define.
func NewType[T any](name string, base *Type, flags Flags) *Type {
	return declare[T](new(Type), name, base, flags, kindOther)
}

func declare[T any](typ *Type, name string, base *Type, flags Flags, k kind) *Type {
	goType := reflect.TypeFor[T]()
	switch {
	case base == nil:
		typ.layout = newLayout[T](nil)
	case base.layout.goType == goType:
		typ.layout, k = base.layout, base.root.kind
	default:
		typ.layout = newLayout[T](base.layout)
		if base.root.kind != kindPlain {
			k = base.root.kind
		}
	}
	if typeOfStruct[goType] == nil {
		typeOfStruct[goType] = typ
	}
	return typ.initStatic(name, base, flags, k)
}

func (typ *Type) initStatic(name string, base *Type, flags Flags, k kind) *Type {
	typ.Header = staticHeader(&typeType.root)
	typ.root = Shape{Type: typ, kind: k}
	typ.names.Store(&typeNames{full: name})
	typ.spec = new(definition)
	a := &ancestry{base: base, mro: []*Type{typ}}
	if base != nil {
		a.bases, a.mro = []*Type{base}, append(a.mro, base.MRO()...)
		flags |= Flags(base.flags.Load()) & inheritedFlags
	}
	typ.ancestry.Store(a)
	typ.flags.Store(uint32(flags))
	staticTypes = append(staticTypes, typ)
	return typ
}

// TypeOfStruct returns the first static type declared with the Go struct, or nil.
func TypeOfStruct(goType reflect.Type) *Type { return typeOfStruct[goType] }

// StaticTypes returns every static type, in order of declaration.
func StaticTypes() []*Type { return slices.Clone(staticTypes) }

// Define adds spec to a static type. Call it only from init functions; several
// packages may each define a part of one type.
func (typ *Type) Define(spec Spec) {
	own := typ.spec
	if spec.Doc != "" {
		own.Doc = spec.Doc
	}
	spec.Slots.deriveReflected()
	listed := append(make([]listedSlot, 0, unsafe.Sizeof(spec.Slots)/wordSize), own.listed...)
	for offset := uintptr(0); offset < unsafe.Sizeof(spec.Slots); offset += wordSize {
		if fn := *spec.Slots.at(offset); fn != nil {
			listed = append(listed, listedSlot{offset, fn})
		}
	}
	own.listed, own.slots = slices.Clone(listed), Ref[Slots]{}
	switch earlier := own.Members; {
	case earlier == nil:
		own.Members = spec.Members
	case spec.Members != nil:
		own.Members = func() []Member { return append(earlier(), spec.Members()...) }
	}
}

// Slots returns the type's implementations of operators and protocols.
func (typ *Type) Slots() *Slots {
	if s := typ.slots.Load(); s != nil {
		return s
	}
	return typ.resolveSlots()
}

func (typ *Type) resolveSlots() *Slots {
	if typ.Has(Heap) {
		typ.prepareAncestors()
		typeMu.Lock()
		defer typeMu.Unlock()
		s := typ.slotsFromMethods()
		typ.slots.Store(s)
		return s
	}
	own := typ.ownSlots()
	s := *own
	if base := typ.Base(); base != nil {
		s.fillFrom(base.Slots())
	}
	if own.Hash != nil || own.unhashable() {
		s.Hash, s.QuickHash = own.Hash, own.QuickHash
	}
	if own.Compare != nil {
		s.QuickEqual, s.QuickOrder = own.QuickEqual, own.QuickOrder
	}
	if own.Next != nil {
		s.NextPair = own.NextPair
	}
	if own.Iter != nil {
		s.Snapshot = own.Snapshot
	}
	typ.slots.Store(&s)
	return &s
}

// unhashable follows Python's rule for a class that defines __eq__ and not __hash__.
func (s *Slots) unhashable() bool { return s.Compare != nil && s.Hash == nil }

func (typ *Type) buildStaticDict() *Dict {
	var members []Member
	if typ.spec.Members != nil {
		members = typ.spec.Members()
	}
	d, own := NewSharedDict(), typ.ownSlots()
	d.table.Store(newDictTable(len(members) + len(typ.spec.listed) + 6)) // one slot gives six comparisons
	for i := range specialMethods {
		if m := &specialMethods[i]; *own.at(m.offset) != nil && m.wrap != nil {
			d.setUnshared(m.name, newSlotWrapper(typ, m))
		}
	}
	if own.unhashable() {
		d.setUnshared(nameHash, None)
	}
	for _, member := range members {
		name, v := member.Build(typ, nil)
		d.setUnshared(Intern(name), v)
	}
	if typ.Base() == ObjectType && d.GetStr(nameNew).IsNil() {
		typ.SetFlags(NoNew, true)
	}
	if d.GetStr(nameDoc).IsNil() {
		doc := None
		if typ.spec.Doc != "" {
			doc = NewStr(typ.spec.Doc).Value()
		}
		d.setUnshared(nameDoc, doc)
	}
	if d.GetStr(nameModule).IsNil() && typ.sharesModuleName() {
		d.setUnshared(nameModule, typ.ModuleName())
	}
	return d
}

// sharesModuleName reports whether a static type's instances have __module__. In CPython, those of most modules do.
func (typ *Type) sharesModuleName() bool {
	switch module, _, dotted := strings.Cut(typ.Name(), "."); module {
	case "types", "datetime", "weakref", "sys", "string", "_contextvars", "pickle":
		return false
	default:
		return dotted && typ.Name() != "collections.OrderedDict"
	}
}

// Instantiable reports whether Python code may call typ.
func (typ *Type) Instantiable() bool {
	for ; typ != nil; typ = typ.Base() {
		if !typ.Dict().GetStr(nameNew).IsNil() {
			return true
		}
		if typ.Has(NoNew) {
			return false
		}
	}
	return true
}

func (s *Slots) at(offset uintptr) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Add(unsafe.Pointer(s), offset))
}

// fillFrom copies other's slots into those of s that are nil.
func (s *Slots) fillFrom(other *Slots) {
	for offset := uintptr(0); offset < unsafe.Sizeof(*s); offset += wordSize {
		if *s.at(offset) == nil {
			*s.at(offset) = *other.at(offset)
		}
	}
}

func (s *Slots) deriveReflected() {
	for op, forward := range s.Binary {
		if forward != nil && s.Reflected[op] == nil {
			s.Reflected[op] = func(t *Thread, self, other Value) (Value, error) { return forward(t, other, self) }
		}
	}
}
