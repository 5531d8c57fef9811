package object

// Compare is the rich comparison `a op b`.
func Compare(t *Thread, a, b Value, op CompareOp) (Value, error) {
	if holds, sure := QuickCompare(a, b, op); sure {
		return Bool(holds), nil
	}
	return compareFully(t, a, b, op)
}

// QuickCompare is CompareBool, unless that might run Python code.
func QuickCompare(a, b Value, op CompareOp) (holds, sure bool) {
	if op.IsEquality() && a != b && a.Shape().quickSlots().QuickEqual != nil {
		equal, sure := quickEqual(a, b, 0)
		return equal == (op == Eq), sure
	}
	order, ok := QuickOrder(a, b)
	return op.Holds(order), ok
}

func compareFully(t *Thread, a, b Value, op CompareOp) (result Value, err error) {
	if err := t.Enter(" in comparison"); err != nil {
		return Nil, err
	}
	result, err = compareBySlots(t, a, b, op)
	t.Leave()
	return result, err
}

func compareBySlots(t *Thread, a, b Value, op CompareOp) (Value, error) {
	aType, bType := a.Type(), b.Type()
	left, right := aType.Slots().Compare, bType.Slots().Compare
	if right != nil && aType != bType && bType.IsSubtype(aType) {
		if result, err := right(t, b, a, op.Swapped()); result != NotImplemented || err != nil {
			return result, err
		}
		right = nil
	}
	if left != nil {
		if result, err := left(t, a, b, op); result != NotImplemented || err != nil {
			return result, err
		}
	}
	if right != nil {
		return CompareReflected(t, a, b, op)
	}
	return compareByDefault(a, b, op)
}

// CompareReflected is the rest of Compare once a's method, and only that, has returned NotImplemented.
func CompareReflected(t *Thread, a, b Value, op CompareOp) (Value, error) {
	if right := b.Type().Slots().Compare; right != nil {
		if result, err := right(t, b, a, op.Swapped()); result != NotImplemented || err != nil {
			return result, err
		}
	}
	return compareByDefault(a, b, op)
}

func compareByDefault(a, b Value, op CompareOp) (Value, error) {
	if op.IsEquality() {
		return Bool((a == b) == (op == Eq)), nil
	}
	return Nil, TypeError.Errorf("'%s' not supported between instances of '%s' and '%s'", op, a.TypeName(), b.TypeName())
}

// CompareBool is bool(a op b).
func CompareBool(t *Thread, a, b Value, op CompareOp) (bool, error) {
	if holds, sure := QuickCompare(a, b, op); sure {
		return holds, nil
	}
	return testFully(t, a, b, op)
}

func testFully(t *Thread, a, b Value, op CompareOp) (bool, error) {
	result, err := compareFully(t, a, b, op)
	if err != nil {
		return false, err
	}
	return Truth(t, result)
}

// Equal is `a is b or a == b`, as containers compare their items.
func Equal(t *Thread, a, b Value) (bool, error) {
	if equal, sure := QuickEqual(a, b); sure {
		return equal, nil
	}
	return testFully(t, a, b, Eq)
}
