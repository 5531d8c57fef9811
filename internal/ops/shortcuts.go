package ops

import (
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Shortcuts is a hash table by shape, which machine code searches at a site that sees too many to list.
// Its functions do the site's work where that fails, and fill it in. They return Nil if that may run Python code.
type Shortcuts struct {
	Slots [1 << (64 - ShortcutShift)]object.Ref[Shortcut]
	// subject is the attribute's name, or the classes of isinstance.
	subject object.Value
}

func (s *Shortcuts) name() *object.Str { return object.Unchecked[object.Str](s.subject) }

// A shape's slot is its address, multiplied and shifted.
const ShortcutFactor, ShortcutShift = 0x1e3779b97f4a7c15, 56

// Shortcut says where an attribute lies while Binding is valid: at Offset from the object's
// address and Mask. After a store, the object has the shape Then.
type Shortcut struct {
	Shape, Then  *object.Shape
	Binding      *object.Binding
	Mask, Offset uintptr
	outside      *object.Field // keeps alive what Offset leads to, if Mask is 0
}

var noShortcut = &Shortcut{Shape: new(object.Shape)}

// NewShortcuts returns an empty table.
func NewShortcuts(subject object.Value) *Shortcuts {
	s := &Shortcuts{subject: subject}
	for i := range s.Slots {
		s.Slots[i] = object.RefOf(noShortcut)
	}
	return s
}

// note adds a shortcut to a place, or to c's inline attribute if that is nil. The first shape keeps a slot, so that threads seldom write.
func (s *Shortcuts) note(c *AttrCache, outside *object.Field) {
	slot := &s.Slots[uint64(uintptr(unsafe.Pointer(c.Shape)))*ShortcutFactor>>ShortcutShift]
	if old := slot.Load(); old != noShortcut && old.Binding.Valid() {
		return
	}
	shortcut := &Shortcut{c.Shape, c.Shape, c.Binding, ^uintptr(0), c.Offset, outside}
	if outside != nil {
		shortcut.Mask, shortcut.Offset = 0, uintptr(unsafe.Pointer(outside))
	} else if c.Then != nil {
		shortcut.Then = c.Then
	}
	slot.Store(shortcut)
}

// FindMethod returns the function of v's class that the attribute would bind.
func FindMethod(_ *object.Thread, s *Shortcuts, v object.Value) object.Value {
	switch c := SharedGet(v, s.name()); {
	case c.Kind == AttrMethod:
		s.note(c, c.Binding.Place())
		return c.Value
	case c.Kind == AttrInDict && object.BindsAsMethod(c.Value.OrNone()) && object.OwnAttr(v, s.name()).IsNil():
		return c.Value
	}
	return object.Nil
}

// FindGetter returns that of the property of v's class.
func FindGetter(_ *object.Thread, s *Shortcuts, v object.Value) object.Value {
	c := SharedGet(v, s.name())
	if c.Kind != AttrProperty {
		return object.Nil
	}
	getter := &object.Unchecked[object.Property](c.Value).Getter
	s.note(c, getter)
	return getter.Load()
}

// FindAttr returns v's attribute.
func FindAttr(_ *object.Thread, s *Shortcuts, v object.Value) object.Value {
	c := SharedGet(v, s.name())
	switch c.Kind {
	case AttrInline:
		s.note(c, nil)
	case AttrInClass:
		s.note(c, c.Binding.Place())
	}
	return c.look(v, s.name())
}

// StoreAttr sets v's attribute, and returns x.
func StoreAttr(t *object.Thread, s *Shortcuts, v, x object.Value) object.Value {
	c := SharedSet(v, s.name())
	if !c.StoreIfOwned(t, v, x) {
		return object.Nil
	}
	s.note(c, nil)
	return x
}

var truths = map[bool]*object.Field{true: new(object.FieldOf(object.True)), false: new(object.FieldOf(object.False))}

// FindIsInstance returns isinstance of v and the table's classes, which have no metaclass.
func FindIsInstance(_ *object.Thread, s *Shortcuts, v object.Value) object.Value {
	shape := v.Shape()
	claim := shape.Type.Bind(nameClassOf) // a change of bases makes it stale too
	is, sure := object.IsInstanceSimple(shape.Type, s.subject)
	if !sure {
		return object.Nil
	}
	s.note(&AttrCache{Shape: shape, Binding: claim}, truths[is])
	return object.Bool(is)
}
