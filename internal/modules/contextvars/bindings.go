package contextvars

import "github.com/gorgon-py/gorgon/internal/object"

// A binding is the root of an immutable map from variables to values, which
// makes copying a context free. It is a digital search tree: at depth d, bit d
// of a variable's serial number picks the branch. nil is the empty map.
type binding struct {
	variable *variable
	value    object.Value
	branches [2]*binding
}

// get returns v's value, or Nil.
func (b *binding) get(v *variable) object.Value {
	for path := v.serial; b != nil; b, path = b.branches[path&1], path>>1 {
		if b.variable == v {
			return b.value
		}
	}
	return object.Nil
}

// with returns a map in which v has the value, or none if that is Nil.
func (b *binding) with(v *variable, value object.Value, path uint64) *binding {
	switch {
	case b == nil && value.IsNil():
		return nil
	case b == nil:
		return &binding{variable: v, value: value}
	case b.variable == v && value.IsNil():
		return b.withoutRoot()
	}
	changed := *b
	if b.variable == v {
		changed.value = value
	} else {
		changed.branches[path&1] = b.branches[path&1].with(v, value, path>>1)
	}
	return &changed
}

// withoutRoot moves a child up, which keeps it on its own path.
func (b *binding) withoutRoot() *binding {
	for side, child := range b.branches {
		if child != nil {
			changed := binding{child.variable, child.value, b.branches}
			changed.branches[side] = child.withoutRoot()
			return &changed
		}
	}
	return nil
}

func (b *binding) appendAll(all []*binding) []*binding {
	if b == nil {
		return all
	}
	return b.branches[1].appendAll(b.branches[0].appendAll(append(all, b)))
}
