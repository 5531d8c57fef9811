package collection

import "github.com/gorgon-py/gorgon/internal/object"

// A Numbering numbers objects by identity, as serializers do. It is several times faster than a
// Go map, which mostly goes on growing. Its zero value is empty.
//
// Short strs go by their text, since chance decides whether equal ones are the same object.
type Numbering struct {
	slots []numbered
	count int
}

type numbered struct {
	v      object.Value
	number int
}

// Len returns how many objects have a number.
func (n *Numbering) Len() int { return n.count }

func (n *Numbering) slot(v object.Value) *numbered {
	const golden = 0x9e3779b97f4a7c15
	if text, ok := object.ExactStr(v); ok && len(text.String()) <= object.MaxRecent {
		return n.slotOfText(text)
	}
	for i := int(v.ID() * golden >> 32); ; i++ {
		if s := &n.slots[i&(len(n.slots)-1)]; s.v == v || s.v.IsNil() {
			return s
		}
	}
}

func (n *Numbering) slotOfText(text *object.Str) *numbered {
	for i := int(text.Hash()); ; i++ {
		s := &n.slots[i&(len(n.slots)-1)]
		if s.v == text.Value() || s.v.IsNil() {
			return s
		} else if other, ok := object.ExactStr(s.v); ok && other.String() == text.String() {
			return s
		}
	}
}

// Find returns v's number, if it has one.
func (n *Numbering) Find(v object.Value) (number int, found bool) {
	if n.count == 0 {
		return 0, false
	}
	s := n.slot(v)
	return s.number, !s.v.IsNil()
}

// Set gives v a number.
func (n *Numbering) Set(v object.Value, number int) {
	if 3*n.count >= 2*len(n.slots) {
		n.grow()
	}
	s := n.slot(v)
	if s.v.IsNil() {
		n.count++
	}
	*s = numbered{v, number}
}

func (n *Numbering) grow() {
	old, size := n.slots, 2*len(n.slots)
	if size < 1<<14 {
		size = max(2*size, 16)
	}
	n.slots = make([]numbered, size)
	for _, s := range old {
		if !s.v.IsNil() {
			*n.slot(s.v) = s
		}
	}
}

// All iterates over the objects and their numbers, in no order.
func (n *Numbering) All(yield func(v object.Value, number int) bool) {
	for _, s := range n.slots {
		if !s.v.IsNil() && !yield(s.v, s.number) {
			return
		}
	}
}

// Reset empties n. It keeps the memory, unless that has been mostly unused.
func (n *Numbering) Reset() {
	if len(n.slots) > 16*n.count+64 {
		n.slots = nil
	}
	clear(n.slots)
	n.count = 0
}
