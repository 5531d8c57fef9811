package object

import "slices"

// A descriptor that is written in Go applies only to instances of its owner. But another
// thread can assign __class__ or __bases__ between a lookup and the use of what it found,
// and the access must then act as if it had come first. So the descriptor slots, which lookups
// call, use admits, and whoever brings a descriptor from elsewhere calls CheckReceiver first.

// admits reports whether typ's descriptor descr, found in what was v's class, applies to v.
func (typ *Type) admits(descr, v Value) bool {
	return typ.Accepts(v) || typ.admitsFormerInstance(descr, v.Type())
}

func (typ *Type) admitsFormerInstance(descr Value, actual *Type) bool {
	if !actual.layout.extends(typ.layout) || actual.numSlots < typ.numSlots {
		return false
	}
	// The lookup was not overtaken if the class still has the descriptor: it has borrowed it.
	mro := actual.MRO()
	return slices.Contains(mro, typ) || !slices.ContainsFunc(mro, func(class *Type) bool { return class.holds(descr) })
}

func (typ *Type) holds(attribute Value) bool {
	for _, v := range typ.Dict().All {
		if v == attribute {
			return true
		}
	}
	return false
}

// CheckReceiver returns an error if descr is a descriptor written in Go, and
// instance is neither Nil nor an instance of the class that it was made for.
func CheckReceiver(descr, instance Value) error {
	switch {
	case instance.IsNil():
	case descr.Is(GetSetType), descr.Is(MemberType):
		if g := (*GetSet)(descr.p); !g.Owner.Accepts(instance) {
			return wrongReceiver(g.Name, g.Owner, instance)
		}
	case descr.Is(MethodDescriptorType), descr.Is(WrapperDescriptorType):
		if b := (*Builtin)(descr.p); !b.Owner.Accepts(instance) {
			return wrongReceiver(b.Name, b.Owner, instance)
		}
	}
	return nil
}

func wrongReceiver(name *Str, owner *Type, v Value) error {
	return TypeError.Errorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object", name.s, owner.Name(), v.TypeName())
}
