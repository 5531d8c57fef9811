package object

// Less is bool(a < b), for sorting and searching.
func Less(t *Thread, a, b Value) (bool, error) {
	if less, ok := LessImmediate(a, b); ok {
		return less, nil
	}
	if order, ok := QuickOrder(a, b); ok {
		return order < 0, nil
	}
	if s := a.Shape(); s == b.Shape() && !s.Type.Has(Heap) && s.Type.Slots().Compare != nil {
		return lessBySlot(t, a, b)
	}
	return CompareBool(t, a, b, Lt)
}

// lessBySlot is Less for two objects of one built-in type.
func lessBySlot(t *Thread, a, b Value) (bool, error) {
	if err := t.Enter(" in comparison"); err != nil {
		return false, err
	}
	less, err := a.Type().Slots().Compare(t, a, b, Lt)
	t.Leave()
	switch {
	case err != nil || less == False:
		return false, err
	case less == NotImplemented:
		return CompareBool(t, a, b, Lt)
	}
	return Truth(t, less)
}

// LessImmediate is a < b for two immediate ints or two immediate floats.
func LessImmediate(a, b Value) (less, ok bool) {
	x, y := a.Word(), b.Word()
	if IsIntWord(x & y) {
		return x < y, true
	}
	return WordFloat(x) < WordFloat(y), IsFloatWord(x & y)
}

// QuickOrder compares two ints, floats or strs, or two tuples or lists that differ first in such
// items. It reports false for anything else.
func QuickOrder(a, b Value) (order int, ok bool) {
	var x, y []Value
	switch {
	case a.hasShape(&tupleType.root) && b.hasShape(&tupleType.root):
		x, y = (*Tuple)(a.p).Items(), (*Tuple)(b.p).Items()
	case a.hasShape(&listType.root) && b.hasShape(&listType.root):
		x, y = (*List)(a.p).LockedItems(), (*List)(b.p).LockedItems() // read as Peek reads them
	default:
		return quickOrder(a, b)
	}
	for i := range min(len(x), len(y)) {
		if a, b = (*Field)(&x[i]).Load(), (*Field)(&y[i]).Load(); a.IsNil() || b.IsNil() {
			return 0, false
		} else if a != b {
			if order, ok = quickOrder(a, b); order != 0 || !ok {
				return order, ok
			}
		}
	}
	return len(x) - len(y), true
}

// ComparesInertly reports whether v is a number, str or None, or a shallow tuple of them.
// Comparing two such values runs no Python code and takes no lock.
func ComparesInertly(v Value) bool { return comparesInertly(v, 3) }

func comparesInertly(v Value, depth int) bool {
	if !v.IsObject() {
		return true
	}
	switch v.Shape() {
	case &strType.root, &intType.root, &floatType.root, &boolType.root, &noneType.root:
		return true
	case &tupleType.root:
		for _, item := range (*Tuple)(v.p).Items() {
			if depth == 0 || !comparesInertly(item, depth-1) {
				return false
			}
		}
		return true
	}
	return false
}

// equalKeys is Equal for two keys that have the same hash and are not one object.
func equalKeys(t *Thread, a, b Value) (bool, error) {
	if a.hasShape(&tupleType.root) {
		if order, ok := QuickOrder(a, b); ok {
			return order == 0, nil
		}
	}
	return Equal(t, a, b)
}

// EqualUnlocking is Equal for a caller that holds a lock, which it releases for a while if the
// comparison may run Python code.
func EqualUnlocking(t *Thread, lock *Lock, a, b Value) (equal bool, err error) {
	if a == b {
		return true, nil
	}
	if order, ok := QuickOrder(a, b); ok {
		return order == 0, nil
	}
	if comparesByIdentity(a) && comparesByIdentity(b) {
		return false, nil
	}
	if ComparesInertly(a) && ComparesInertly(b) {
		return Equal(t, a, b)
	}
	t.Release(lock)
	if equal, err = Equal(t, a, b); err == nil {
		err = t.Poll()
	}
	t.Acquire(lock)
	return equal, err
}

// comparesByIdentity looks only at slots that are resolved, since resolving them takes locks.
func comparesByIdentity(v Value) bool {
	own, base := v.Type().slots.Load(), objectType.slots.Load()
	return own != nil && base != nil && SameSlot(&own.Compare, &base.Compare)
}
