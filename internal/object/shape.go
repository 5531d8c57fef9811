package object

import (
	"slices"
	"unsafe"
)

// Shape is what an object's header points to: its type and, for an instance
// that keeps attributes inline, their names in order. Shapes are immutable but
// for their transitions. An instance that outgrows its room or shows its
// __dict__ moves to its type's root shape and keeps a real dict.
type Shape struct {
	Type *Type
	kind kind
	// room is how many inline attributes instances can hold; 0 in a root shape.
	room  int
	names []*Str // with lostName where an attribute has been deleted
	// filter has a bit for the hash of each name, since most searches are for a method, and fail.
	filter   [2]uint64
	next     Ref[[]*Shape]    // written under typeMu
	template Ref[KeyTemplate] // of the names, once an instance has moved to a dict

	fieldMethods [numFieldRoles]Ref[FieldMethod]

	prefixWords, words int // the size of instances, set in the shapes that they start with
}

const (
	maxInlineAttrs   = 40
	maxShapesPerType = 256
)

// Inline reports whether instances with this shape keep their attributes inline.
func (s *Shape) Inline() bool { return s.room > 0 }

// Offset returns where instances keep the inline attribute name, or 0.
func (s *Shape) Offset(name *Str) uintptr {
	if hash := uint64(name.Hash()); s.filter[hash>>6&1]>>(hash&63)&1 == 0 {
		return 0
	}
	for i, known := range s.names {
		if known == name || known.s == name.s {
			return s.offsetOf(i)
		}
	}
	return 0
}

func (s *Shape) offsetOf(index int) uintptr {
	if s.kind == kindException {
		return unsafe.Sizeof(Exception{}) + uintptr(len(s.Type.layout.fields)+index)*wordSize
	}
	return uintptr(1+s.Type.numSlots+index) * wordSize
}

// lostName is no attribute's name, as it is not UTF-8. Its place is never used again.
var lostName = &Str{Header: staticHeader(&strType.root), s: "\xff", length: 1}

// With returns the shape after adding the attribute name, or nil if it cannot be inline.
func (s *Shape) With(name *Str) *Shape {
	if len(s.names) >= s.room {
		return nil
	}
	return s.changed(len(s.names), name)
}

// changed returns the shape that differs from s in having name at an index, or nil if the type has too many.
func (s *Shape) changed(index int, name *Str) *Shape {
	if next := s.transition(index, name); next != nil {
		return next
	}
	typeMu.Lock()
	defer typeMu.Unlock()
	if next := s.transition(index, name); next != nil || s.Type.numShapes >= maxShapesPerType {
		return next
	}
	s.Type.numShapes++
	next := &Shape{Type: s.Type, kind: s.kind, room: s.room, names: make([]*Str, max(len(s.names), index+1)), filter: s.filter}
	copy(next.names, s.names)
	hash := uint64(name.Hash())
	next.names[index] = name
	next.filter[hash>>6&1] |= 1 << (hash & 63)
	all := []*Shape{next}
	if known := s.next.Load(); known != nil {
		all = append(all, *known...)
	}
	s.next.Store(&all)
	return next
}

func (s *Shape) transition(index int, name *Str) *Shape {
	if known := s.next.Load(); known != nil {
		for _, next := range *known {
			if index < len(next.names) && next.names[index].s == name.s {
				return next
			}
		}
	}
	return nil
}

// keyTemplate returns the template of the dicts of instances, or nil if they have no attributes.
func (s *Shape) keyTemplate() *KeyTemplate {
	if s.template.Load() == nil && len(s.names) > 0 {
		s.template.Store(NewKeyTemplate(slices.DeleteFunc(slices.Clone(s.names), func(name *Str) bool { return name == lostName })))
	}
	return s.template.Load()
}

// IsPlain reports whether typ's instances hold nothing but attributes and slots.
func (typ *Type) IsPlain() bool { return typ.root.kind == kindPlain }

// InstanceShape returns the shape that new instances of a plain type start with.
func (typ *Type) InstanceShape() *Shape {
	if s := typ.inline.Load(); s != nil {
		return s
	}
	room := 0
	if typ.Has(Heap) && typ.Has(HasDict) {
		room = typ.expectedAttrs()
	}
	typ.inline.CompareAndSwap(nil, typ.startingShape(room))
	return typ.inline.Load()
}

func (typ *Type) startingShape(room int) *Shape {
	prefixWords := typ.prefixSize() / int(wordSize)
	words := prefixWords + 1 + typ.numSlots + room
	if room == 0 {
		typeMu.Lock()
		defer typeMu.Unlock()
		if typ.root.words == 0 {
			typ.root.prefixWords, typ.root.words = prefixWords, words
		}
		return &typ.root
	}
	// Go's size classes are even numbers of words, so the odd one is free.
	return &Shape{Type: typ, kind: kindPlain, room: room + words&1, prefixWords: prefixWords, words: words + words&1}
}

// expectedAttrs guesses how many attributes instances will have.
func (typ *Type) expectedAttrs() int {
	names := map[Value]bool{}
	for _, ancestor := range typ.MRO() {
		if assigned, ok := AsTuple(ancestor.Dict().GetStr(nameStaticAttrs).OrNone()); ok {
			for _, name := range assigned.Items() {
				names[name] = true
			}
		}
	}
	n := len(names)
	if init, ok := AsFunction(typ.Lookup(nameInit).OrNone()); ok && n == 0 {
		n = init.Code.Load().TotalArgs() - 1
	}
	return min(max(n, 2), maxInlineAttrs)
}

// expectAttrs makes room for n attributes in future instances.
func (typ *Type) expectAttrs(n int) {
	switch s := typ.inline.Load(); {
	case n > maxInlineAttrs || s != nil && (!s.Inline() || s.room >= n):
	case typ.root.kind == kindException && typ.Has(Heap): // they start with no room, as most have no attributes
		typ.inline.CompareAndSwap(s, &Shape{Type: typ, kind: kindException, room: n})
	case s != nil:
		typ.inline.CompareAndSwap(s, typ.startingShape(n))
	}
}

// NewInstance allocates a plain instance with a shape from InstanceShape. Unlike
// Alloc, it does not look for a finalizer.
func NewInstance(t *Thread, s *Shape) Value {
	v := Value{unsafe.Add(allocWords(s.words), s.prefixWords*int(wordSize))}
	*(*Header)(v.p) = staticHeader(s)
	if s.prefixWords > 0 && t != nil {
		*AttrLock(v) = t.NewLock()
	}
	return v
}

// Specimen returns a new object with s, a shape of plain instances, for planning accesses. Its attributes must not be read.
func (s *Shape) Specimen() Value {
	v := NewInstance(nil, s.Type.InstanceShape())
	v.SetShape(s)
	return v
}

// FieldAt returns the word at an offset in the object v.
func (v Value) FieldAt(offset uintptr) *Field { return (*Field)(unsafe.Add(v.p, offset)) }

// ObjectShape is Shape for a Value that is known to be an object.
func (v Value) ObjectShape() *Shape { return (*Header)(v.p).shape.Load() }

// SetShape publishes v's next shape. The caller holds AttrLock(v) and has stored the new attribute.
func (v Value) SetShape(s *Shape) { (*Header)(v.p).shape.Store(s) }

// SlotOffset returns where plain instances keep the slot with the index.
func SlotOffset(index int) uintptr { return uintptr(1+index) * wordSize }

func slotField(v Value, index int) *Field {
	if v.hasKind(kindPlain) {
		return v.FieldAt(SlotOffset(index))
	}
	return fieldAt(unsafe.Pointer((*prefix)(unsafe.Add(v.p, -prefixSize)).slots), index)
}
