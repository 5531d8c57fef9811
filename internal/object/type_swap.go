package object

// SwapAttr is SetAttr for a number v, unless superseded reports true of the
// value that the class holds. Then it stores nothing and returns that value.
func (typ *Type) SwapAttr(t *Thread, name *Str, superseded func(current Value) bool, v Value) Value {
	plain := isPlainValue(v)
	typeMu.Lock()
	defer typeMu.Unlock()
	if current := typ.Dict().GetStr(name); superseded(current) {
		return current
	}
	typ.Dict().SetStr(t, name, v)
	(&nameChange{name, v, plain, specialMethodNames[name.s]}).spread(typ)
	return Nil
}
