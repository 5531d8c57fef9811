package object

import (
	"cmp"
	"strings"
)

// Less is bool(a < b), for sorting and searching.
func Less(t *Thread, a, b Value) (bool, error) {
	if less, ok := LessImmediate(a, b); ok {
		return less, nil
	}
	if less, sure := QuickLess(a, b); sure {
		return less, nil
	} else if a.Type() == b.Type() {
		return lessByMethod(t, a, b)
	}
	return testFully(t, a, b, Lt)
}

// QuickLess is Less, unless that might run Python code.
func QuickLess(a, b Value) (less, sure bool) {
	s := a.Shape()
	if s.kind != kindPlain {
		if order, ok := QuickOrder(a, b); ok {
			return order < 0, true
		}
	}
	if m := s.fieldMethod(FieldLess, 0); m != nil && a != b && s == b.Shape() {
		return m.less(a, b)
	}
	return false, false
}

// lessByMethod is the rest of Less for two objects of one type.
func lessByMethod(t *Thread, a, b Value) (_ bool, err error) {
	learnFieldMethod(a, FieldLess)
	if err := t.Enter(" in comparison"); err != nil {
		return false, err
	}
	less := NotImplemented
	if typ := a.Type(); !typ.Has(Heap) && typ.Slots().Compare != nil {
		less, err = typ.Slots().Compare(t, a, b, Lt)
	} else if method := typ.Lookup(CompareNames[Lt]); !method.IsNil() && method.hasShape(&functionType.root) {
		if less, err = Call2(t, method, a, b); err == nil && less == NotImplemented {
			less, err = CompareReflected(t, a, b, Lt)
		}
	}
	t.Leave()
	switch {
	case err != nil || less == False:
		return false, err
	case less == True:
		return true, nil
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

// FirstItem returns the item that decides most comparisons of a plain tuple, or else Nil.
func FirstItem(v Value) Value {
	if v.hasShape(&tupleType.root) && (*Tuple)(v.p).Len() > 0 {
		return (*pairTuple)(v.p).x
	}
	return Nil
}

// QuickOrder compares two ints, floats, strs or bytes, or two tuples or lists that differ first in such
// items or in short tuples of them. It reports false for anything else.
func QuickOrder(a, b Value) (order int, ok bool) { return quickOrder(a, b, 0) }

func quickOrder(a, b Value, depth int) (order int, ok bool) {
	if (a.Word()|b.Word())>>62 != 0 {
		return orderOfNumbers(a, b)
	}
	var x, y []Value
	switch s, other := (*Header)(a.p).shape.Load(), (*Header)(b.p).shape.Load(); {
	case (s == &strType.root || s == &bytesType.root) && other == s: // their contents lie alike
		return strings.Compare((*Str)(a.p).s, (*Str)(b.p).s), true
	case s == &tupleType.root && other == s, s.kind == kindTuple && s.comparesAs(&tupleType.root) && other.comparesAs(&tupleType.root):
		x, y = (*Tuple)(a.p).Items(), (*Tuple)(b.p).Items()
	case s == &listType.root && other == s:
		x, y = (*List)(a.p).LockedItems(), (*List)(b.p).LockedItems() // read as Peek reads them
	case s.kind == kindInt && other == s && s.comparesAs(&intType.root):
		return (*BoxedInt)(a.p).order((*BoxedInt)(b.p)), true
	default:
		return orderOfOthers(a, b)
	}
	n := min(len(x), len(y))
	if depth > 0 && (depth > quickDepth || n > quickNestedSize) {
		return 0, false
	}
	for i := countSame(x[:n], y); i < n; i++ {
		switch a, b = (*Field)(&x[i]).Load(), (*Field)(&y[i]).Load(); {
		case a == b && !a.IsNil():
		case IsIntWord(a.Word() & b.Word()):
			return a.Small() - b.Small(), true
		case a.IsNil() || b.IsNil():
			return 0, false
		default:
			if order, ok = quickOrder(a, b, depth+1); order != 0 || !ok {
				return order, ok
			}
		}
	}
	return len(x) - len(y), true
}

// countSame returns how many leading items are the very same. Other threads may be changing them.
func countSame(x, y []Value) int {
	y = y[:len(x)]
	for i := range x {
		if a := (*Field)(&x[i]).Load(); a != (*Field)(&y[i]).Load() || a.IsNil() {
			return i
		}
	}
	return len(x)
}

// orderOfOthers is QuickOrder for what is neither text nor a sequence.
func orderOfOthers(a, b Value) (order int, ok bool) {
	if x, y := a.Shape().quickSlots(), b.Shape().quickSlots(); x.QuickOrder != nil && SameSlot(&x.QuickOrder, &y.QuickOrder) {
		return x.QuickOrder(a, b)
	}
	return 0, false
}

// orderOfNumbers is QuickOrder for ints and floats.
func orderOfNumbers(a, b Value) (order int, ok bool) {
	if IsIntWord(a.Word() & b.Word()) {
		return a.Small() - b.Small(), true
	} else if f, g := WordFloat(a.Word()), WordFloat(b.Word()); IsFloatWord(a.Word()&b.Word()) && f < g {
		return -1, true
	} else if IsFloatWord(a.Word()&b.Word()) && f > g {
		return 1, true
	}
	if x, ok := unboxedInt(a); ok {
		if y, ok := unboxedInt(b); ok {
			return cmp.Compare(x, y), true
		}
	}
	f, exact := exactFloat(a)
	if g, ok := exactFloat(b); ok && exact {
		return cmp.Compare(f, g), f <= g || g <= f
	} else if !a.Is(&intType) || !b.Is(&intType) {
		return 0, false
	}
	if a.IsSmall() {
		return -Sign(b), true
	} else if b.IsSmall() {
		return Sign(a), true
	}
	return (*BoxedInt)(a.p).order((*BoxedInt)(b.p)), true
}

func (x *BoxedInt) order(y *BoxedInt) int {
	switch {
	case x.big != nil && y.big != nil:
		return x.big.Cmp(y.big)
	case x.big != nil:
		return x.big.Sign()
	case y.big != nil:
		return -y.big.Sign()
	}
	return cmp.Compare(x.small, y.small)
}

// unboxedInt returns an int of one word that compares as ints do, such as a bool or a member of an IntEnum.
func unboxedInt(v Value) (n int64, ok bool) {
	if v.IsSmall() {
		return int64(v.Small()), true
	} else if !v.Shape().comparesAs(&intType.root) {
		return 0, false
	}
	return unboxInt64(v)
}

func exactFloat(v Value) (f float64, ok bool) {
	const exactLimit = 1 << 53
	switch {
	case IsFloatWord(v.Word()):
		return WordFloat(v.Word()), true
	case v.IsSmall():
		return float64(v.Small()), -exactLimit <= v.Small() && v.Small() <= exactLimit
	case v == True:
		return 1, true
	case v.Shape().comparesAs(&floatType.root):
		return (*BoxedFloat)(v.p).f, true
	}
	return 0, v == False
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

// EqualUnlocking is Equal for a caller that holds a lock, which it releases for a while if the
// comparison may run Python code.
func EqualUnlocking(t *Thread, lock *Lock, a, b Value) (equal bool, err error) {
	if equal, sure := QuickEqual(a, b); sure {
		return equal, nil
	}
	if order, ok := QuickOrder(a, b); ok {
		return order == 0, nil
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
