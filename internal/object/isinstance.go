package object

var (
	nameInstanceCheck = Intern("__instancecheck__")
	nameSubclassCheck = Intern("__subclasscheck__")
)

// IsInstance is isinstance(v, cls).
func IsInstance(t *Thread, v, cls Value) (bool, error) {
	if is, sure := IsInstanceSimple(v.Type(), cls); sure {
		return is, nil
	}
	return checkClass(t, v, cls, nameInstanceCheck, IsInstance, PlainIsInstance)
}

// IsInstanceSimple is IsInstance of an object of a type, for a caller that can run no Python code. It reports whether it has the answer.
func IsInstanceSimple(typ *Type, cls Value) (is, sure bool) {
	choices := []Value{cls}
	if tuple, ok := ExactTuple(cls); ok {
		choices = tuple.Items()
	}
	for i, choice := range choices {
		if choice == typ.Value() {
			return true, true
		} else if !choice.hasShape(&typeType.root) {
			return false, false
		} else if typ.IsSubtype((*Type)(choice.p)) {
			return true, true
		} else if i == 0 && !typ.ClaimsOwnClass() {
			return false, false
		}
	}
	return false, true
}

// IsSubclass is issubclass(derived, cls).
func IsSubclass(t *Thread, derived, cls Value) (bool, error) {
	return checkClass(t, derived, cls, nameSubclassCheck, IsSubclass, PlainIsSubclass)
}

type classCheck = func(t *Thread, v, cls Value) (bool, error)

func checkClass(t *Thread, v, cls Value, hook *Str, again, plain classCheck) (bool, error) {
	if cls.hasShape(&typeType.root) {
		return plain(t, v, cls)
	}
	if err := t.Enter(" in a class check"); err != nil {
		return false, err
	}
	defer t.Leave()
	choices, ok := AsTuple(cls)
	if !ok && Hooks.UnionArgs != nil {
		choices = Hooks.UnionArgs(cls)
	}
	if choices != nil {
		for _, choice := range choices.Items() {
			if ok, err := again(t, v, choice); ok || err != nil {
				return ok, err
			}
		}
		return false, nil
	}
	verdict, err := CallSpecial(t, cls, hook, v)
	if err != nil {
		return false, err
	}
	if verdict.IsNil() {
		return plain(t, v, cls)
	}
	return Truth(t, verdict)
}

// PlainIsInstance is type.__instancecheck__.
func PlainIsInstance(t *Thread, v, cls Value) (bool, error) {
	typ, isType := AsType(cls)
	if isType && v.IsA(typ) {
		return true, nil
	}
	if isType && v.Type().ClaimsOwnClass() {
		return false, nil
	}
	if !isType {
		if err := requireClass(t, cls, "isinstance() arg 2 must be a type, a tuple of types, or a union"); err != nil {
			return false, err
		}
	}
	claimed, err := LookupAttr(t, v, nameClass)
	if err != nil || claimed.IsNil() {
		return false, err
	}
	if !isType {
		return hasAncestor(t, claimed, cls)
	}
	claimedType, ok := AsType(claimed)
	return ok && claimedType.IsSubtype(typ), nil
}

// ClaimsOwnClass reports whether the __class__ of typ's instances is surely typ.
func (typ *Type) ClaimsOwnClass() bool {
	if claim := typ.ownClaim.Load(); claim != nil && claim.Valid() {
		return true
	}
	claim := typ.Bind(nameClass) // a change to __getattribute__ makes it stale too
	if !typ.HasGenericGetAttr() || claim.Value() != ObjectType.Lookup(nameClass) {
		return false
	}
	typ.ownClaim.Store(claim)
	return true
}

// PlainIsSubclass is type.__subclasscheck__.
func PlainIsSubclass(t *Thread, derived, cls Value) (bool, error) {
	derivedType, ok := AsType(derived)
	if typ, isType := AsType(cls); ok && isType {
		return derivedType.IsSubtype(typ), nil
	}
	if err := requireClass(t, derived, "issubclass() arg 1 must be a class"); err != nil {
		return false, err
	}
	if err := requireClass(t, cls, "issubclass() arg 2 must be a class, a tuple of classes, or a union"); err != nil {
		return false, err
	}
	return hasAncestor(t, derived, cls)
}

// claimedBases returns the __bases__ of anything that poses as a class, or nil.
func claimedBases(t *Thread, v Value) (*Tuple, error) {
	bases, err := LookupAttr(t, v, nameBases)
	tuple, _ := AsTuple(bases.OrNone())
	return tuple, err
}

func requireClass(t *Thread, v Value, message string) error {
	bases, err := claimedBases(t, v)
	if err == nil && bases == nil {
		return TypeError.Errorf("%s", message)
	}
	return err
}

func hasAncestor(t *Thread, derived, cls Value) (bool, error) {
	if derived == cls {
		return true, nil
	}
	bases, err := claimedBases(t, derived)
	if err != nil || bases == nil {
		return false, err
	}
	if err := t.Enter(" in __issubclass__"); err != nil {
		return false, err
	}
	defer t.Leave()
	for _, base := range bases.Items() {
		if ok, err := hasAncestor(t, base, cls); ok || err != nil {
			return ok, err
		}
	}
	return false, nil
}
