package object

// Binary is `a op b`.
func Binary(t *Thread, a, b Value, op BinaryOp) (Value, error) {
	if forward := intOperator(a, b, op); forward != nil {
		return forward(t, a, b)
	}
	if result, err := TryBinary(t, a, b, op); result != NotImplemented || err != nil {
		return result, err
	}
	s := a.Type().Slots()
	return sequenceOperator(t, a, b, op, s.Concat, s.Repeat, "")
}

// Inplace is `a op= b`.
func Inplace(t *Thread, a, b Value, op BinaryOp) (Value, error) {
	if forward := intOperator(a, b, op); forward != nil {
		return forward(t, a, b)
	}
	s := a.Type().Slots()
	if inplace := s.Inplace[op]; inplace != nil {
		if result, err := inplace(t, a, b); result != NotImplemented || err != nil {
			return result, err
		}
	}
	if result, err := TryBinary(t, a, b, op); result != NotImplemented || err != nil {
		return result, err
	}
	concat, repeat := s.InplaceConcat, s.InplaceRepeat
	if concat == nil {
		concat = s.Concat
	}
	if repeat == nil {
		repeat = s.Repeat
	}
	return sequenceOperator(t, a, b, op, concat, repeat, "=")
}

// intOperator returns the slot that does all of an operator's work if both operands are plain ints, or nil.
func intOperator(a, b Value, op BinaryOp) BinaryFunc {
	if slots := intType.slots.Load(); slots != nil && a.Shape() == &intType.root && b.Shape() == &intType.root {
		return slots.Binary[op]
	}
	return nil
}

// TryBinary tries both operands' Binary slots, and may return NotImplemented.
func TryBinary(t *Thread, a, b Value, op BinaryOp) (Value, error) {
	return applyOperator(t, a, b, op, a.Type().Slots().Binary[op], b.Type().Slots().Reflected[op])
}

func applyOperator(t *Thread, a, b Value, op BinaryOp, forward, reflected BinaryFunc) (Value, error) {
	if aType, bType := a.Type(), b.Type(); aType == bType {
		reflected = nil
	} else if reflected != nil && bType.derivesFrom(aType) && aType.Lookup(ReflectedNames[op]) != bType.Lookup(ReflectedNames[op]) {
		if result, err := reflected(t, b, a); result != NotImplemented || err != nil {
			return result, err
		}
		reflected = nil
	}
	if forward != nil {
		if result, err := forward(t, a, b); result != NotImplemented || err != nil {
			return result, err
		}
	}
	if reflected != nil {
		return reflected(t, b, a)
	}
	return NotImplemented, nil
}

// FinishBinary is the rest of Binary or Inplace once a's own method has returned
// NotImplemented, for a b whose type does not derive from a's. If a is an
// immediate number, b's reflected method has returned it too.
func FinishBinary(t *Thread, a, b Value, op BinaryOp, inplace bool) (Value, error) {
	if a.IsObject() {
		if result, err := applyOperator(t, a, b, op, nil, b.Type().Slots().Reflected[op]); result != NotImplemented || err != nil {
			return result, err
		}
	}
	suffix := ""
	if inplace {
		suffix = "="
	}
	s := a.Type().Slots()
	return sequenceOperator(t, a, b, op, s.Concat, s.Repeat, suffix)
}

func sequenceOperator(t *Thread, a, b Value, op BinaryOp, concat BinaryFunc, repeat RepeatFunc, suffix string) (Value, error) {
	switch {
	case op == Add && concat != nil:
		return concat(t, a, b)
	case op == Mul && repeat != nil:
		return repeatBy(t, repeat, a, b)
	case op == Mul && b.Type().Slots().Repeat != nil:
		return repeatBy(t, b.Type().Slots().Repeat, b, a)
	}
	symbol := binaryOps[op].symbol + suffix
	if symbol == "**" {
		symbol = "** or pow()"
	}
	return Nil, TypeError.Errorf("unsupported operand type(s) for %s: '%s' and '%s'", symbol, a.TypeName(), b.TypeName())
}

func repeatBy(t *Thread, repeat RepeatFunc, seq, times Value) (Value, error) {
	if !HasIndex(times) {
		return Nil, TypeError.Errorf("can't multiply sequence by non-int of type '%s'", times.TypeName())
	}
	n, err := Size(t, times, OverflowError)
	if err != nil {
		return Nil, err
	}
	return repeat(t, seq, n)
}

// PowMod is pow(a, b, mod).
func PowMod(t *Thread, a, b, mod Value) (Value, error) {
	if mod.IsNone() {
		return Binary(t, a, b, Pow)
	}
	operands := [...]Value{a, b, mod}
	if b.IsA(a.Type()) {
		operands[0], operands[1] = b, a
	}
	var tried *Slots
	for _, operand := range operands {
		if s := operand.Type().Slots(); s.PowMod != nil && (tried == nil || !SameSlot(&s.PowMod, &tried.PowMod)) {
			if result, err := s.PowMod(t, a, b, mod); result != NotImplemented || err != nil {
				return result, err
			}
			tried = s
		}
	}
	return Nil, TypeError.Errorf("unsupported operand type(s) for ** or pow(): '%s', '%s', '%s'", a.TypeName(), b.TypeName(), mod.TypeName())
}

// Neg is -v.
func Neg(t *Thread, v Value) (Value, error) { return unary(t, v.Type().Slots().Neg, v, "unary -") }

// Pos is +v.
func Pos(t *Thread, v Value) (Value, error) { return unary(t, v.Type().Slots().Pos, v, "unary +") }

// Invert is ~v.
func Invert(t *Thread, v Value) (Value, error) {
	return unary(t, v.Type().Slots().Invert, v, "unary ~")
}

// Abs is abs(v).
func Abs(t *Thread, v Value) (Value, error) { return unary(t, v.Type().Slots().Abs, v, "abs()") }

func unary(t *Thread, slot UnaryFunc, v Value, symbol string) (Value, error) {
	if slot == nil {
		return Nil, TypeError.Errorf("bad operand type for %s: '%s'", symbol, v.TypeName())
	}
	return slot(t, v)
}
