package object

import (
	"strings"
	"unsafe"
)

// specialMethod ties a method's name to a slot. A static type gets the method
// from the slot, through wrap. A heap type gets the slot from the method.
type specialMethod struct {
	name   *Str
	offset uintptr // in Slots
	// params is the signature after self, and min and max count its arguments.
	params   string
	min, max int
	wrap     func(t *Thread, s *Slots, args []Value) (Value, error)
	// binary is set if the slot is a BinaryFunc that takes the arguments as they are.
	binary bool
}

var (
	specialMethods     []specialMethod
	specialMethodNames = map[string]bool{"__new__": true, "__init__": true}
	// slotLayout is only ever used to take offsets.
	slotLayout Slots
)

func slotOffset[F any](slot *F) uintptr {
	return uintptr(unsafe.Pointer(slot)) - uintptr(unsafe.Pointer(&slotLayout))
}

// special declares a method for the slot, a field of slotLayout. call may be nil
// for a name that affects the slot but is not derived from it.
func special[F any](name string, slot *F, params string, min, max int, call func(t *Thread, f F, args []Value) (Value, error)) {
	m := specialMethod{name: Intern(name), offset: slotOffset(slot), params: params, min: min, max: max}
	if offset := m.offset; call != nil {
		m.wrap = func(t *Thread, s *Slots, args []Value) (Value, error) {
			return call(t, *(*F)(unsafe.Pointer(s.at(offset))), args)
		}
	}
	specialMethods = append(specialMethods, m)
	specialMethodNames[name] = true
}

func specialUnary(name string, slot *UnaryFunc) {
	special(name, slot, "", 0, 0, func(t *Thread, f UnaryFunc, a []Value) (Value, error) { return f(t, a[0]) })
}

func specialBinary(name string, slot *BinaryFunc, param string) {
	special(name, slot, ", "+param, 1, 1, func(t *Thread, f BinaryFunc, a []Value) (Value, error) { return f(t, a[0], a[1]) })
	specialMethods[len(specialMethods)-1].binary = true
}

func specialRepeat(name string, slot *RepeatFunc) {
	special(name, slot, ", value", 1, 1, func(t *Thread, f RepeatFunc, a []Value) (Value, error) {
		n, err := Size(t, a[1], OverflowError)
		if err != nil {
			return Nil, err
		}
		return f(t, a[0], n)
	})
}

func optionalArg(args []Value, i int) Value {
	if i < len(args) {
		return args[i]
	}
	return Nil
}

func init() {
	declareObjectMethods(&slotLayout)
	declareIterationMethods(&slotLayout)
	declareNumberMethods(&slotLayout)
	declareContainerMethods(&slotLayout)
}

func declareObjectMethods(s *Slots) {
	specialUnary("__repr__", &s.Repr)
	special("__hash__", &s.Hash, "", 0, 0, func(t *Thread, f func(*Thread, Value) (int64, error), a []Value) (Value, error) {
		hash, err := f(t, a[0])
		return Int64(hash), err
	})
	special("__call__", &s.Call, "", 0, 0, func(*Thread, func(*Thread, Value, []Value, *Tuple) (Value, error), []Value) (Value, error) {
		panic("__call__ takes keywords, so newSlotWrapper calls it directly")
	})
	specialUnary("__str__", &s.Str)
	special("__getattribute__", &s.GetAttr, ", name", 1, 1, wrapGetAttr)
	special("__getattr__", &s.GetAttr, "", 0, 0, nil)
	special("__setattr__", &s.SetAttr, ", name, value", 2, 2, wrapSetAttr)
	special("__delattr__", &s.SetAttr, ", name", 1, 1, wrapSetAttr)
	for op, name := range CompareNames {
		special(name.s, &s.Compare, ", value", 1, 1, func(t *Thread, f func(*Thread, Value, Value, CompareOp) (Value, error), a []Value) (Value, error) {
			return f(t, a[0], a[1], CompareOp(op))
		})
	}
	special("__get__", &s.DescrGet, ", instance, owner=None", 1, 2, wrapDescrGet)
	special("__set__", &s.DescrSet, ", instance, value", 2, 2, wrapDescrSet)
	special("__delete__", &s.DescrSet, ", instance", 1, 1, wrapDescrSet)
	special("__del__", &s.Finalize, "", 0, 0, func(t *Thread, f func(*Thread, Value) error, a []Value) (Value, error) {
		return None, f(t, a[0])
	})
	special("__buffer__", &s.Buffer, ", flags", 1, 1, wrapBuffer)
}

func declareIterationMethods(s *Slots) {
	specialUnary("__iter__", &s.Iter)
	special("__next__", &s.Next, "", 0, 0, func(t *Thread, f UnaryFunc, a []Value) (Value, error) {
		v, err := f(t, a[0])
		if v.IsNil() && err == nil {
			err = NewException(StopIteration)
		}
		return v, err
	})
	specialUnary("__await__", &s.Await)
	specialUnary("__aiter__", &s.AIter)
	specialUnary("__anext__", &s.ANext)
}

func declareNumberMethods(s *Slots) {
	for op := range NumBinaryOps {
		if op == Pow {
			special("__pow__", &s.Binary[op], ", value, mod=None", 1, 2, wrapPow(0, 1))
			special("__rpow__", &s.Reflected[op], ", value, mod=None", 1, 2, wrapPow(1, 0))
		} else {
			specialBinary(BinaryNames[op].s, &s.Binary[op], "value")
			specialBinary(ReflectedNames[op].s, &s.Reflected[op], "value")
		}
		if op != DivMod {
			specialBinary(InplaceNames[op].s, &s.Inplace[op], "value")
		}
	}
	specialUnary("__neg__", &s.Neg)
	specialUnary("__pos__", &s.Pos)
	specialUnary("__abs__", &s.Abs)
	special("__bool__", &s.Bool, "", 0, 0, func(t *Thread, f func(*Thread, Value) (bool, error), a []Value) (Value, error) {
		truth, err := f(t, a[0])
		return Bool(truth), err
	})
	specialUnary("__invert__", &s.Invert)
	specialUnary("__int__", &s.Int)
	specialUnary("__float__", &s.Float)
	specialUnary("__index__", &s.Index)
}

func declareContainerMethods(s *Slots) {
	special("__len__", &s.Len, "", 0, 0, func(t *Thread, f func(*Thread, Value) (int, error), a []Value) (Value, error) {
		n, err := f(t, a[0])
		return Int(n), err
	})
	specialBinary("__getitem__", &s.GetItem, "key")
	special("__setitem__", &s.SetItem, ", key, value", 2, 2, wrapStore)
	special("__delitem__", &s.SetItem, ", key", 1, 1, wrapStore)
	specialBinary("__add__", &s.Concat, "value")
	specialRepeat("__mul__", &s.Repeat)
	specialRepeat("__rmul__", &s.Repeat)
	special("__contains__", &s.Contains, ", key", 1, 1, func(t *Thread, f func(*Thread, Value, Value) (bool, error), a []Value) (Value, error) {
		found, err := f(t, a[0], a[1])
		return Bool(found), err
	})
	specialBinary("__iadd__", &s.InplaceConcat, "value")
	specialRepeat("__imul__", &s.InplaceRepeat)
}

// wrapPow takes the positions of the base and the exponent among the arguments.
func wrapPow(base, exponent int) func(*Thread, BinaryFunc, []Value) (Value, error) {
	return func(t *Thread, f BinaryFunc, a []Value) (Value, error) {
		if optionalArg(a, 2).IsNilOrNone() {
			return f(t, a[0], a[1])
		}
		if powMod := a[0].Type().StaticBase().Slots().PowMod; powMod != nil {
			return powMod(t, a[base], a[exponent], a[2])
		}
		return NotImplemented, nil
	}
}

// StaticBase returns the nearest of typ and its bases that is written in Go.
func (typ *Type) StaticBase() *Type {
	for typ.Has(Heap) {
		typ = typ.Base()
	}
	return typ
}

func wrapGetAttr(t *Thread, f func(*Thread, Value, *Str) (Value, error), a []Value) (Value, error) {
	name, err := AttrName(a[1])
	if err != nil {
		return Nil, err
	}
	v, err := f(t, a[0], name)
	if v.IsNil() && err == nil {
		err = NoAttribute(t, a[0], name)
	}
	return v, err
}

func wrapSetAttr(t *Thread, f func(*Thread, Value, *Str, Value) error, a []Value) (Value, error) {
	name, err := AttrName(a[1])
	if err != nil {
		return Nil, err
	}
	return None, f(t, a[0], name, optionalArg(a, 2))
}

func wrapDescrGet(t *Thread, f func(*Thread, Value, Value, Value) (Value, error), a []Value) (Value, error) {
	instance, owner := a[1], optionalArg(a, 2)
	if instance.IsNone() {
		instance = Nil
	}
	if owner.IsNone() {
		owner = Nil
	}
	if instance.IsNil() && owner.IsNil() {
		return Nil, TypeError.Errorf("__get__(None, None) is invalid")
	}
	if err := CheckReceiver(a[0], instance); err != nil {
		return Nil, err
	}
	return f(t, a[0], instance, owner)
}

func wrapDescrSet(t *Thread, f func(*Thread, Value, Value, Value) error, a []Value) (Value, error) {
	if err := CheckReceiver(a[0], a[1]); err != nil {
		return Nil, err
	}
	return wrapStore(t, f, a)
}

// wrapStore calls a slot that stores its last argument, or deletes if there is none.
func wrapStore(t *Thread, f func(*Thread, Value, Value, Value) error, a []Value) (Value, error) {
	return None, f(t, a[0], a[1], optionalArg(a, 2))
}

func newSlotWrapper(owner *Type, m *specialMethod) Value {
	return NewBuiltin(WrapperDescriptorType, &Native{Name: m.name, Owner: owner, Prepare: prepareWrapper, special: m}).Value()
}

func prepareWrapper(n *Native) *Entry {
	m, slots := n.special, n.Owner.ownSlots()
	if m.offset == slotOffset(&slotLayout.Call) {
		return &Entry{Signature: "($self, /, *args, **kwargs)", Call: func(t *Thread, args []Value, kw *Tuple) (Value, error) {
			return slots.Call(t, args[0], args[1:], kw)
		}}
	}
	var direct Direct
	if m.binary {
		slot := *(*BinaryFunc)(unsafe.Pointer(slots.at(m.offset)))
		direct = Direct{Func: func(t *Thread, self, operand, _, _ Value) (Value, error) { return slot(t, self, operand) }, Needs: 2, Takes: 2}
	}
	return &Entry{Direct: direct, Signature: "($self" + m.params + ", /)", Call: func(t *Thread, args []Value, kw *Tuple) (Value, error) {
		if err := m.checkCall(n.Owner, args, kw); err != nil {
			return Nil, err
		}
		return m.wrap(t, slots, args)
	}}
}

func (m *specialMethod) checkCall(owner *Type, args []Value, kw *Tuple) error {
	switch n := len(args) - 1; {
	case kw != nil:
		return TypeError.Errorf("wrapper %s() takes no keyword arguments", m.name.s)
	case (n < m.min || n > m.max) && strings.HasSuffix(m.name.s, "pow__") && m.max == 2:
		return TypeError.Errorf("expected 1 or 2 arguments, got %d", n)
	case (n < m.min || n > m.max) && m.max == 2:
		return CheckArgCount(m.name.s, n, m.min, m.max)
	case n < m.min || n > m.max:
		return TypeError.Errorf("expected %d argument%s, got %d", m.min, Plural(m.min), n)
	}
	// object.__setattr__ must not get round a built-in type's own, such as type's.
	if typ := args[0].Type(); m.offset == slotOffset(&slotLayout.SetAttr) &&
		*typ.StaticBase().Slots().at(m.offset) != *owner.Slots().at(m.offset) {
		return TypeError.Errorf("can't apply this %s to %s object", m.name.s, typ.Name())
	}
	return nil
}

// Plural returns "s" unless n is 1.
func Plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

// CheckArgCount returns the error for a call of name with n positional-only
// arguments, if that is outside the bounds.
func CheckArgCount(name string, n, min, max int) error {
	bound, qualifier := min, "at least "
	switch {
	case n >= min && n <= max:
		return nil
	case min == max:
		qualifier = ""
	case n > max:
		bound, qualifier = max, "at most "
	}
	return TypeError.Errorf("%s expected %s%d argument%s, got %d", name, qualifier, bound, Plural(bound), n)
}
