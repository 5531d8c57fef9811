package object

func init() {
	ObjectType.Define(Spec{Slots: Slots{GetAttr: GenericGetAttr, SetAttr: GenericSetAttr}})
	TypeType.Define(Spec{Slots: Slots{GetAttr: typeGetAttr, NoAttr: typeNoAttr}})
}

// GetAttr is v.name.
func GetAttr(t *Thread, v Value, name *Str) (Value, error) {
	x, err := v.Type().Slots().GetAttr(t, v, name)
	if err != nil {
		return Nil, NoteAttribute(err, v, name)
	}
	if x.IsNil() {
		return Nil, NoAttribute(t, v, name)
	}
	return x, nil
}

// LookupAttr is GetAttr, but returns Nil in place of an AttributeError.
func LookupAttr(t *Thread, v Value, name *Str) (Value, error) {
	x, err := v.Type().Slots().GetAttr(t, v, name)
	if ErrorIs(err, AttributeError) {
		return Nil, nil
	}
	return x, err
}

// SetAttr is v.name = x, or del v.name if x is Nil.
func SetAttr(t *Thread, v Value, name *Str, x Value) error {
	return v.Type().Slots().SetAttr(t, v, name, x)
}

// AttrName checks the name passed to getattr and its kin.
func AttrName(v Value) (*Str, error) {
	name, ok := AsStr(v)
	if !ok {
		return nil, TypeError.Errorf("attribute name must be string, not '%s'", v.TypeName())
	}
	return name, nil
}

// NoAttribute returns the error for v's missing attribute.
func NoAttribute(t *Thread, v Value, name *Str) error {
	if noAttr := v.Type().Slots().NoAttr; noAttr != nil {
		return NoteAttribute(noAttr(t, v, name), v, name)
	}
	return missingFrom(v.TypeName(), v, name)
}

// missingFrom is attributeError for the commonest message, which programs often catch.
func missingFrom(typeName string, v Value, name *Str) error {
	message := append(append(make([]byte, 0, 128), '\''), typeName...)
	message = append(append(append(message, "' object has no attribute '"...), name.s...), '\'')
	e := AllocException(nil, AttributeError, []Value{NewStrFromBytes(message).Value()})
	e.Fresh = WordOf(1)
	e.Set("name", name.Value())
	e.Set("obj", v)
	return e
}

func attributeError(v Value, name *Str, format string, args ...any) error {
	return NoteAttribute(AttributeError.Errorf(format, args...), v, name)
}

// NoteAttribute records on an AttributeError what was asked for, for suggestions.
func NoteAttribute(err error, v Value, name *Str) error {
	if ErrorIs(err, AttributeError) {
		if e := AsError(err); e.Get("name").IsNil() && e.Get("obj").IsNil() {
			e.Set("name", name.Value())
			e.Set("obj", v)
		}
	}
	return err
}

// HasGenericGetAttr reports whether typ has object's __getattribute__ and no __getattr__.
func (typ *Type) HasGenericGetAttr() bool {
	return SameSlot(&typ.Slots().GetAttr, &objectType.Slots().GetAttr)
}

// GenericGetAttr is object.__getattribute__. It returns Nil if there is no such attribute.
func GenericGetAttr(t *Thread, v Value, name *Str) (Value, error) {
	typ := v.Type()
	found := typ.Lookup(name)
	if found.IsNil() {
		if d := ExistingDict(v); d != nil { // a key of any type may equal the name
			return d.GetHashed(t, name.Value(), name.Hash())
		}
		return OwnAttr(v, name), nil
	}
	descr := found.Type().Slots()
	if descr.DescrGet == nil || descr.DescrSet == nil {
		if own := OwnAttr(v, name); !own.IsNil() {
			return own, nil
		}
	}
	if descr.DescrGet == nil {
		return found, nil
	}
	return descr.DescrGet(t, found, v, typ.Value())
}

// GenericSetAttr is object.__setattr__, and object.__delattr__ if x is Nil.
func GenericSetAttr(t *Thread, v Value, name *Str, x Value) error {
	typ := v.Type()
	found := typ.Lookup(name)
	if !found.IsNil() {
		if set := found.Type().Slots().DescrSet; set != nil {
			return set(t, found, v, x)
		}
	}
	switch {
	case !typ.Has(HasDict) && !found.IsNil():
		return attributeError(v, name, "'%s' object attribute '%s' is read-only", typ.Name(), name.s)
	case !typ.Has(HasDict) && SameSlot(&typ.Slots().SetAttr, &objectType.Slots().SetAttr):
		return attributeError(v, name, "'%s' object has no attribute '%s' and no __dict__ for setting new attributes", typ.Name(), name.s)
	case typ.Has(HasDict) && !x.IsNil():
		SetOwnAttr(t, v, name, x)
	case !typ.Has(HasDict) || !deleteOwnAttr(t, v, name):
		return missingFrom(typ.Name(), v, name)
	}
	return nil
}

func typeGetAttr(t *Thread, v Value, name *Str) (Value, error) {
	typ, meta := (*Type)(v.p), v.Type()
	inMeta := meta.Lookup(name)
	if !inMeta.IsNil() {
		if descr := inMeta.Type().Slots(); descr.DescrGet != nil && descr.DescrSet != nil {
			return descr.DescrGet(t, inMeta, v, meta.Value())
		}
	}
	if found := typ.Lookup(name); !found.IsNil() {
		return BindToClass(t, found, typ)
	}
	if inMeta.IsNil() {
		return Nil, nil
	}
	return BindFound(t, inMeta, v)
}

func typeNoAttr(_ *Thread, v Value, name *Str) error {
	return AttributeError.Errorf("type object '%s' has no attribute '%s'", (*Type)(v.p).Name(), name.s)
}

// PlainMethod returns v's method, unbound, if looking it up can find nothing else, or Nil.
func PlainMethod(v Value, name *Str) Value {
	if typ := v.Type(); typ.HasGenericGetAttr() {
		if found := typ.Lookup(name); !found.IsNil() && BindsAsMethod(found) && OwnAttr(v, name).IsNil() {
			return found
		}
	}
	return Nil
}
