package object

import "strings"

// The Quick slots of the core types.

func init() {
	for typ, slots := range map[*Type]Slots{
		&objectType: {QuickHash: hashWith(HashIdentity), QuickEqual: identical},
		&noneType:   {QuickEqual: identical},
		&intType:    {QuickHash: hashWith(HashInt), QuickEqual: equalNumbers, QuickOrder: orderOfNumbers},
		&floatType:  {QuickHash: hashWith(HashFloat), QuickEqual: equalNumbers, QuickOrder: orderOfNumbers},
		ComplexType: {QuickEqual: equalNumbers},
		&tupleType:  {QuickHash: quickTupleHash, QuickEqual: quicklyEqualTuples},
		&listType:   {QuickEqual: quicklyEqualLists},
		&strType: {
			QuickHash:  func(v Value, _ int) (int64, bool) { return (*Str)(v.p).Hash(), true },
			QuickEqual: func(a, b Value, _ int) (equal, sure bool) { return (*Str)(a.p).s == (*Str)(b.p).s, true },
			QuickOrder: func(a, b Value) (int, bool) { return strings.Compare((*Str)(a.p).s, (*Str)(b.p).s), true },
		},
		&bytesType: {
			QuickHash:  func(v Value, _ int) (int64, bool) { return (*Bytes)(v.p).Hash(), true },
			QuickEqual: func(a, b Value, _ int) (equal, sure bool) { return (*Bytes)(a.p).s == (*Bytes)(b.p).s, true },
			QuickOrder: func(a, b Value) (int, bool) { return strings.Compare((*Bytes)(a.p).s, (*Bytes)(b.p).s), true },
		},
		&frozenSetType: {
			QuickHash:  func(v Value, _ int) (int64, bool) { return (*Set)(v.p).Hash(), true },
			QuickEqual: func(a, b Value, _ int) (equal, sure bool) { return (*Set)(a.p).quicklyEquals((*Set)(b.p)) },
		},
	} {
		typ.Define(Spec{Slots: slots})
	}
}

// hashWith makes a QuickHash slot that never declines.
func hashWith(hash func(Value) int64) func(Value, int) (int64, bool) {
	return func(v Value, _ int) (int64, bool) { return hash(v), true }
}

// Hashing gives slots a Hash and a QuickHash.
func (s Slots) Hashing(hash func(Value) int64) Slots {
	s.Hash, s.QuickHash = func(_ *Thread, v Value) (int64, error) { return hash(v), nil }, hashWith(hash)
	return s
}

func identical(a, b Value, _ int) (equal, sure bool) { return a == b, true }

// ComparesByIdentity reports whether v is known to keep the default ==.
func ComparesByIdentity(v Value) bool {
	return SameSlot(&v.Shape().quickSlots().QuickEqual, &objectType.ownSlots().QuickEqual)
}

func equalNumbers(a, b Value, _ int) (equal, sure bool) {
	if order, ok := orderOfNumbers(a, b); ok {
		return order == 0, true
	}
	z, exact := exactComplex(a)
	w, ok := exactComplex(b)
	return z == w && exact && ok, exact && ok
}

func exactComplex(v Value) (z complex128, ok bool) {
	if v.hasShape(&ComplexType.root) {
		return (*Complex)(v.p).Number, true
	}
	f, ok := exactFloat(v)
	return complex(f, 0), ok
}
