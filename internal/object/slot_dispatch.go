package object

import (
	"slices"
	"unsafe"
)

// dispatchers holds the slots that call a heap type's special methods.
var dispatchers Slots

// slotsFromMethods derives a heap type's slots. Where all the methods behind a
// slot are one built-in type's, that type's function is used directly.
func (typ *Type) slotsFromMethods() *Slots {
	if inherited := typ.inheritedSlots(); inherited != nil {
		return inherited
	}
	s := &Slots{NoAttr: typ.StaticBase().Slots().NoAttr}
	for i := range specialMethods {
		m := &specialMethods[i]
		found := typ.search(m.name)
		if found.IsNil() {
			continue
		}
		slot, fn := s.at(m.offset), *dispatchers.at(m.offset)
		if n := typ.inheritedWrapper(found, m.name); n != nil {
			if n.special != m {
				if m.offset == slotOffset(&slotLayout.Inplace[Add]) {
					*slot = fn // so that a sequence's += comes before a subclass's __add__
				}
				continue // the same name in another slot: __add__ as Concat
			}
			if own := *n.Owner.ownSlots().at(m.offset); *slot == nil || *slot == own {
				fn = own
			}
			if m.offset == slotOffset(&slotLayout.Next) {
				s.NextPair = n.Owner.ownSlots().NextPair
			} else if m.offset == slotOffset(&slotLayout.Iter) {
				s.Snapshot = n.Owner.ownSlots().Snapshot
			}
		}
		if fn != nil {
			*slot = fn
		}
	}
	if s.Binary[Pow] != nil || s.Reflected[Pow] != nil {
		s.PowMod = dispatchPowMod
	}
	if owner := typ.ownerOf(nameHash); owner != nil {
		s.QuickHash = owner.ownSlots().QuickHash
	}
	// With any == but its base's, an instance could still equal one of the base, by reflection.
	if owner := typ.StaticBase().ownerOf(CompareNames[Eq]); owner != nil && owner == typ.ownerOf(CompareNames[Eq]) && owner == typ.ownerOf(CompareNames[Ne]) {
		if s.QuickEqual = owner.ownSlots().QuickEqual; SameSlot(&s.Compare, &owner.ownSlots().Compare) {
			s.QuickOrder = owner.ownSlots().QuickOrder
		}
	}
	return s
}

// ownerOf returns the built-in type from which typ has a special method, or nil.
func (typ *Type) ownerOf(name *Str) *Type {
	if found := typ.search(name); !found.IsNil() {
		if n := typ.inheritedWrapper(found, name); n != nil {
			return n.Owner
		}
	}
	return nil
}

// inheritedSlots returns the slots of typ's base if it has them ready and typ changes none, or nil.
func (typ *Type) inheritedSlots() *Slots {
	base, mro := typ.Base(), typ.MRO()
	if !base.Has(Heap) && base != ObjectType || len(mro) == 0 || mro[0] != typ || !slices.Equal(mro[1:], base.MRO()) {
		return nil
	}
	for key := range typ.Dict().All {
		if name, ok := AsStr(key); ok && isSpecialName(name.s) && name != nameInit && specialMethodNames[name.s] {
			return nil
		}
	}
	return base.slots.Load()
}

func (typ *Type) inheritedWrapper(v Value, name *Str) *Native {
	if !v.Is(WrapperDescriptorType) {
		return nil
	}
	n := (*Builtin)(v.p).Native
	if n.special == nil || n.Name != name || !typ.IsSubtype(n.Owner) || !typ.layout.extends(n.Owner.layout) {
		return nil
	}
	return n
}

// Dispatches reports whether the slot, a field of s, calls a special method
// written in Python.
func Dispatches[F any](s *Slots, slot *F) bool {
	offset := uintptr(unsafe.Pointer(slot)) - uintptr(unsafe.Pointer(s))
	return *s.at(offset) != nil && *s.at(offset) == *dispatchers.at(offset)
}

// SameSlot reports whether two slots hold the same function.
func SameSlot[F any](a, b *F) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(a)) == *(*unsafe.Pointer)(unsafe.Pointer(b))
}

func init() {
	d := &dispatchers
	for name, slot := range map[string]*UnaryFunc{
		"__repr__": &d.Repr, "__str__": &d.Str, "__await__": &d.Await, "__aiter__": &d.AIter, "__anext__": &d.ANext,
		"__neg__": &d.Neg, "__pos__": &d.Pos, "__abs__": &d.Abs, "__invert__": &d.Invert,
		"__int__": &d.Int, "__float__": &d.Float, "__index__": &d.Index,
	} {
		name := Intern(name)
		*slot = func(t *Thread, v Value) (Value, error) { return callDunder(t, v, name) }
	}
	for op := range NumBinaryOps {
		d.Binary[op] = dispatchOperator(BinaryNames[op])
		d.Reflected[op] = dispatchOperator(ReflectedNames[op])
		d.Inplace[op] = dispatchOperator(InplaceNames[op])
	}
	d.Hash, d.Bool, d.Len, d.Call = dispatchHash, dispatchBool, dispatchLen, dispatchCall
	d.GetAttr, d.DescrGet, d.Contains = dispatchGetAttr, dispatchDescrGet, dispatchContains
	d.Iter, d.Next, d.Buffer = dispatchIter, dispatchNext, dispatchBuffer
	d.Compare = func(t *Thread, a, b Value, op CompareOp) (Value, error) {
		if op == Eq {
			learnFieldMethod(a, FieldEqual)
		}
		return callOperator(t, a, CompareNames[op], b)
	}
	d.GetItem = func(t *Thread, v, key Value) (Value, error) { return callDunder(t, v, nameGetItem, key) }
	d.SetItem = dispatchStore("__setitem__", "__delitem__")
	d.DescrSet = dispatchStore("__set__", "__delete__")
	storeAttr := dispatchStore("__setattr__", "__delattr__")
	d.SetAttr = func(t *Thread, v Value, name *Str, x Value) error { return storeAttr(t, v, name.Value(), x) }
	d.Finalize = func(t *Thread, v Value) error {
		_, err := callDunder(t, v, nameDel)
		return err
	}
}

var (
	nameBool     = Intern("__bool__")
	nameCall     = Intern("__call__")
	nameContains = Intern("__contains__")
	nameGet      = Intern("__get__")
	nameGetItem  = Intern("__getitem__")
	nameIter     = Intern("__iter__")
	nameLen      = Intern("__len__")
	nameNext     = Intern("__next__")
)

func callDunder(t *Thread, v Value, name *Str, args ...Value) (Value, error) {
	method := v.Type().Lookup(name)
	if method.IsNil() {
		return Nil, NewException(AttributeError, name.Value())
	}
	return CallFound(t, method, v, args...)
}

func callOperator(t *Thread, v Value, name *Str, args ...Value) (Value, error) {
	method := v.Type().Lookup(name)
	if method.IsNil() {
		return NotImplemented, nil
	}
	if BindsAsMethod(method) {
		return CallFound(t, method, v, args...)
	}
	bound, err := BindFound(t, method, v)
	if ErrorIs(err, AttributeError) {
		return NotImplemented, nil
	} else if err != nil {
		return Nil, err
	}
	return Call(t, bound, args...)
}

func dispatchOperator(name *Str) BinaryFunc {
	return func(t *Thread, self, other Value) (Value, error) { return callOperator(t, self, name, other) }
}

func dispatchPowMod(t *Thread, a, b, mod Value) (Value, error) {
	return applyOperator(t, a, b, Pow,
		func(t *Thread, self, other Value) (Value, error) {
			return callOperator(t, self, BinaryNames[Pow], other, mod)
		},
		func(t *Thread, self, other Value) (Value, error) {
			return callOperator(t, self, ReflectedNames[Pow], other, mod)
		})
}

func dispatchStore(set, del string) func(t *Thread, v, key, x Value) error {
	setName, delName := Intern(set), Intern(del)
	return func(t *Thread, v, key, x Value) (err error) {
		if x.IsNil() {
			_, err = callDunder(t, v, delName, key)
		} else {
			_, err = callDunder(t, v, setName, key, x)
		}
		return err
	}
}

func dispatchHash(t *Thread, v Value) (int64, error) {
	learnFieldMethod(v, FieldHash)
	method := v.Type().Lookup(nameHash)
	if method.IsNilOrNone() {
		return 0, Unhashable(v)
	}
	result, err := CallFound(t, method, v)
	if err != nil {
		return 0, err
	}
	if !IsInt(result) {
		return 0, TypeError.Errorf("__hash__ method should return an integer")
	}
	if n, ok := AsInt64(result); ok && n != -1 {
		return n, nil
	}
	return HashInt(result), nil
}

func dispatchBool(t *Thread, v Value) (bool, error) {
	if v.Type().Lookup(nameBool).IsNone() {
		return false, TypeError.Errorf("'%s' cannot be interpreted as a boolean", v.TypeName())
	}
	result, err := callDunder(t, v, nameBool)
	if err == nil {
		err = CheckBoolResult(result)
	}
	return result == True, err
}

// CheckBoolResult checks what a __bool__ has returned.
func CheckBoolResult(result Value) error {
	if !result.Is(BoolType) {
		return TypeError.Errorf("__bool__ should return bool, returned %s", result.TypeName())
	}
	return nil
}

func dispatchLen(t *Thread, v Value) (int, error) {
	result, err := callDunder(t, v, nameLen)
	if err != nil {
		return 0, err
	}
	return LenResult(t, result)
}

// LenResult checks and converts what a __len__ has returned.
func LenResult(t *Thread, result Value) (int, error) {
	result, err := Index(t, result)
	if err != nil {
		return 0, err
	}
	if Sign(result) < 0 {
		return 0, ValueError.Errorf("__len__() should return >= 0")
	}
	return Size(t, result, OverflowError)
}

func dispatchCall(t *Thread, callee Value, args []Value, kw *Tuple) (Value, error) {
	method := callee.Type().Lookup(nameCall)
	if method.IsNil() {
		return Nil, notCallable(callee)
	}
	if err := t.Enter(" while calling a Python object"); err != nil {
		return Nil, err
	}
	defer t.Leave()
	return CallFoundKw(t, method, callee, args, kw)
}

func dispatchGetAttr(t *Thread, v Value, name *Str) (x Value, err error) {
	typ := v.Type()
	fallback, primary := typ.Lookup(nameGetAttr), typ.Lookup(nameGetAttribute)
	if primary.IsNil() {
		x, err = GenericGetAttr(t, v, name)
	} else if n := typ.inheritedWrapper(primary, nameGetAttribute); n != nil {
		x, err = n.Owner.ownSlots().GetAttr(t, v, name)
	} else {
		x, err = CallFound(t, primary, v, name.Value())
	}
	if !fallback.IsNil() && (err == nil && x.IsNil() || ErrorIs(err, AttributeError)) {
		return CallFound(t, fallback, v, name.Value())
	}
	return x, err
}

func dispatchDescrGet(t *Thread, descr, instance, owner Value) (Value, error) {
	get := descr.Type().Lookup(nameGet)
	if get.IsNil() {
		return descr, nil
	}
	return Call(t, get, descr, instance.OrNone(), owner.OrNone())
}

func dispatchContains(t *Thread, v, x Value) (bool, error) {
	if v.Type().Lookup(nameContains).IsNone() {
		return false, TypeError.Errorf("'%s' object is not a container", v.TypeName())
	}
	result, err := callDunder(t, v, nameContains, x)
	if err != nil {
		return false, err
	}
	return Truth(t, result)
}

func dispatchIter(t *Thread, v Value) (Value, error) {
	if v.Type().Lookup(nameIter).IsNone() {
		return Nil, notIterable(v)
	}
	return callDunder(t, v, nameIter)
}

// dispatchNext lets StopIteration through, as its value matters to `yield from`.
func dispatchNext(t *Thread, v Value) (Value, error) { return callDunder(t, v, nameNext) }
