package object

import "sync/atomic"

// A FieldMethod stands for a __hash__, __eq__ or __lt__ in Python that only hashes or compares attributes,
// as those of dataclasses and enums do. Containers then use such objects with no Python code.
// It applies to instances of one shape.
type FieldMethod struct {
	// Fields is empty if the method is not of that kind.
	Fields []FieldPlace
	// InTuple says that the fields are used as a tuple. Otherwise there is one, or all are compared for equality in turn.
	InTuple bool
	Op      CompareOp
	// Valid reports whether the method and all that it refers to are unchanged.
	Valid func() bool
}

// A FieldPlace is where instances keep an attribute: at an offset or, if that is 0, in their dicts.
type FieldPlace struct {
	Name   *Str
	Offset uintptr
}

// FieldRole says which method a FieldMethod stands for.
type FieldRole int

// The roles.
const (
	FieldHash FieldRole = iota
	FieldEqual
	FieldLess
	numFieldRoles
)

// EverObserved is set once anything traces Python code, which must then run. It turns FieldMethods off.
var EverObserved atomic.Bool

// learnFieldMethod precedes a call of the method itself.
func learnFieldMethod(v Value, role FieldRole) {
	s := v.Shape()
	if m := s.fieldMethods[role].Load(); s.Type.Has(Heap) && (m == nil || len(m.Fields) > 0 && !m.Valid()) {
		s.fieldMethods[role].Store(Hooks.PlanFieldMethod(v, role))
	}
}

func (s *Shape) fieldMethod(role FieldRole, depth int) *FieldMethod {
	if m := s.fieldMethods[role].Load(); m != nil && len(m.Fields) > 0 && depth <= quickDepth && !EverObserved.Load() && m.Valid() {
		return m
	}
	return nil
}

// in returns the attribute of v, or Nil.
func (p FieldPlace) in(v Value) Value {
	if p.Offset == 0 {
		return OwnAttr(v, p.Name)
	}
	return v.FieldAt(p.Offset).Load()
}

func (m *FieldMethod) hash(v Value, depth int) (int64, bool) {
	h := emptyTupleHash
	for _, place := range m.Fields {
		field := place.in(v)
		if field.IsNil() {
			return 0, false
		}
		hash, ok := knownHash(field)
		if !ok {
			hash, ok = quickHash(field, depth+1)
		}
		if !ok || !m.InTuple {
			return hash, ok
		}
		h = h.with(hash)
	}
	return h.finish(len(m.Fields)), true
}

func (m *FieldMethod) equal(a, b Value, depth int) (equal, sure bool) {
	for _, place := range m.Fields {
		x, y := place.in(a), place.in(b)
		if x.IsNil() || y.IsNil() {
			return false, false
		} else if x == y && (m.InTuple || x.IsSmall() || ComparesByIdentity(x)) { // elsewhere == asks even an object about itself
			continue
		} else if equal, sure = quickEqual(x, y, depth+1); !equal && m.InTuple && sure {
			return false, m.allPresent(a, b)
		} else if !equal {
			return false, sure
		}
	}
	return true, true
}

func (m *FieldMethod) less(a, b Value) (less, sure bool) {
	for _, place := range m.Fields {
		x, y := place.in(a), place.in(b)
		if x.IsNil() || y.IsNil() {
			return false, false
		} else if x == y && m.InTuple {
			continue
		} else if order, ok := QuickOrder(x, y); order != 0 || !ok {
			return m.Op.Holds(order), ok && m.allPresent(a, b)
		}
	}
	return m.Op.Holds(0), true
}

// allPresent reports whether making the tuples would raise no AttributeError.
func (m *FieldMethod) allPresent(a, b Value) bool {
	for _, place := range m.Fields {
		if place.in(a).IsNil() || place.in(b).IsNil() {
			return false
		}
	}
	return true
}
