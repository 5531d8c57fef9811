package object

// Len is len(v).
func Len(t *Thread, v Value) (int, error) {
	if length := v.Type().Slots().Len; length != nil {
		return length(t, v)
	}
	return 0, TypeError.Errorf("object of type '%s' has no len()", v.TypeName())
}

// GetItem is v[key].
func GetItem(t *Thread, v, key Value) (Value, error) {
	if get := v.Type().Slots().GetItem; get != nil {
		return get(t, v, key)
	}
	typ, ok := AsType(v)
	if !ok {
		return Nil, TypeError.Errorf("'%s' object is not subscriptable", v.TypeName())
	}
	if typ == TypeType {
		return Hooks.GenericAlias(t, v, key)
	}
	method, err := LookupAttr(t, v, nameClassGetItem)
	if err != nil {
		return Nil, err
	}
	if method.IsNilOrNone() {
		return Nil, TypeError.Errorf("type '%s' is not subscriptable", typ.Name())
	}
	return Call(t, method, key)
}

// LookupItem is GetItem, but returns Nil in place of a KeyError.
func LookupItem(t *Thread, mapping, key Value) (Value, error) {
	if d, ok := ExactDict(mapping); ok {
		return d.Get(t, key)
	}
	v, err := GetItem(t, mapping, key)
	if ErrorIs(err, KeyError) {
		return Nil, nil
	}
	return v, err
}

// SetItem is v[key] = x, or del v[key] if x is Nil.
func SetItem(t *Thread, v, key, x Value) error {
	switch slots := v.Type().Slots(); {
	case slots.SetItem != nil:
		return slots.SetItem(t, v, key, x)
	case !x.IsNil():
		return TypeError.Errorf("'%s' object does not support item assignment", v.TypeName())
	case slots.Len != nil && HasIndex(key):
		return TypeError.Errorf("'%s' object doesn't support item deletion", v.TypeName())
	}
	return TypeError.Errorf("'%s' object does not support item deletion", v.TypeName())
}

// Contains is `x in container`.
func Contains(t *Thread, container, x Value) (found bool, err error) {
	if contains := container.Type().Slots().Contains; contains != nil {
		return contains(t, container, x)
	}
	if !IsIterable(container) {
		return false, TypeError.Errorf("argument of type '%s' is not a container or iterable", container.TypeName())
	}
	return Seek(t, container, x, func(item Value) (bool, error) { return Equal(t, item, x) })
}

// Truth is bool(v).
func Truth(t *Thread, v Value) (bool, error) {
	switch {
	case v == True:
		return true, nil
	case v == False, v.IsNone():
		return false, nil
	case v.IsSmall():
		return v.Small() != 0, nil
	}
	switch slots := v.Type().Slots(); {
	case slots.Bool != nil:
		return slots.Bool(t, v)
	case slots.Len != nil:
		n, err := slots.Len(t, v)
		return n > 0, err
	}
	return true, nil
}
