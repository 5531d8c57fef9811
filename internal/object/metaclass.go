package object

// WinningMetaclass returns the most derived of meta and the types of bases.
func WinningMetaclass(meta *Type, bases []Value) (*Type, error) {
	for _, base := range bases {
		switch other := base.Type(); {
		case meta.IsSubtype(other):
		case other.IsSubtype(meta):
			meta = other
		default:
			return nil, TypeError.Errorf("metaclass conflict: the metaclass of a derived class must be a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return meta, nil
}

// InheritsFromGo reports whether typ's attribute name is the one that the static type owner defines.
func (typ *Type) InheritsFromGo(owner *Type, name *Str) bool {
	return isMemberOf(typ.Lookup(name).OrNone(), owner)
}

// Interchangeable reports whether an instance of typ can become one of other.
func (typ *Type) Interchangeable(other *Type) bool {
	if !typ.SameLayout(other) || typ.Has(WeakRefable) != other.Has(WeakRefable) {
		return false
	}
	if typ.root.kind != kindException && typ.StaticBase() != other.StaticBase() {
		return false
	}
	a, b := typ.SolidBase(), other.SolidBase()
	if a == b {
		return true
	}
	if a.SlotNames == nil || b.SlotNames == nil || a.Base().SolidBase() != b.Base().SolidBase() {
		return false
	}
	for i, name := range a.SlotNames.Items() {
		if (*Str)(name.p).s != (*Str)(b.SlotNames.At(i).p).s {
			return false
		}
	}
	return true
}

// InstanceSize estimates the bytes of an instance, without what it owns.
func (typ *Type) InstanceSize() int {
	// Programs take object's size for the two words that it has in CPython.
	return int(typ.GoType().Size()) + (1+typ.numSlots)*int(wordSize)
}

// NewSuper makes super(class, self), where self is or is an instance of selfType.
func NewSuper(class, selfType *Type, self Value) Value {
	return (&Super{SuperType.ObjectHeader(), RefOf(class), RefOf(selfType), FieldOf(self)}).Value()
}

// SuperSelfType returns the type whose MRO super(class, self) searches.
func SuperSelfType(t *Thread, class *Type, self Value) (*Type, error) {
	typ, isType := AsType(self)
	if isType && typ.IsSubtype(class) {
		return typ, nil
	}
	if self.IsA(class) {
		return self.Type(), nil
	}
	claimed, err := LookupAttr(t, self, nameClass)
	if err != nil {
		return nil, err
	}
	if claimedType, ok := AsType(claimed.OrNone()); ok && claimedType.IsSubtype(class) {
		return claimedType, nil
	}
	described := "instance of " + self.TypeName()
	if isType {
		described = "type " + typ.Name()
	}
	return nil, TypeError.Errorf("super(type, obj): obj (%s) is not an instance or subtype of type (%s).", described, class.Name())
}
