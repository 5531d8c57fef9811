package object

import "strings"

// The slots by which dicts and sets hash and compare the core types.

func init() {
	numbers := Slots{QuickEqual: equalNumbers, QuickOrder: orderOfNumbers}
	for typ, slots := range map[*Type]Slots{
		&objectType: Slots{QuickEqual: identical}.Hashing(HashIdentity),
		&noneType:   {QuickEqual: identical},
		&intType:    numbers.Hashing(HashInt),
		&floatType:  numbers.Hashing(HashFloat),
		ComplexType: {QuickEqual: equalNumbers},
		&tupleType:  {QuickHash: quickTupleHash, QuickEqual: quicklyEqualTuples},
		&listType:   {QuickEqual: quicklyEqualLists},
		&strType: Slots{
			QuickEqual: func(a, b Value, _ int) (equal, sure bool) { return (*Str)(a.p).s == (*Str)(b.p).s, true },
			QuickOrder: func(a, b Value) (int, bool) { return strings.Compare((*Str)(a.p).s, (*Str)(b.p).s), true },
		}.Hashing(func(v Value) int64 { return (*Str)(v.p).Hash() }),
		&bytesType: Slots{
			QuickEqual: func(a, b Value, _ int) (equal, sure bool) { return (*Bytes)(a.p).s == (*Bytes)(b.p).s, true },
			QuickOrder: func(a, b Value) (int, bool) { return strings.Compare((*Bytes)(a.p).s, (*Bytes)(b.p).s), true },
		}.Hashing(func(v Value) int64 { return (*Bytes)(v.p).Hash() }),
		&frozenSetType: Slots{
			QuickEqual: func(a, b Value, _ int) (equal, sure bool) { return (*Set)(a.p).quicklyEquals((*Set)(b.p)) },
		}.Hashing(func(v Value) int64 { return (*Set)(v.p).Hash() }),
	} {
		typ.Define(Spec{Slots: slots})
	}
}

// Hashing gives slots a Hash and a QuickHash.
func (s Slots) Hashing(hash func(Value) int64) Slots {
	s.Hash = func(_ *Thread, v Value) (int64, error) { return hash(v), nil }
	s.QuickHash = func(v Value, _ int) (int64, bool) { return hash(v), true }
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
