package jit

import (
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Hashes, generators and bitboards work on ints from 0 to 2**64 - 1, of which most need a box. The compiler
// remembers the bits of each box that it makes. Operators and exits use those, so most boxes are pruned.

var intBox = &ssa.Box{Below: object.MaxSmall + 1, Plus: object.IntBias}

func boxUnsigned(_ *object.Thread, n uint64) object.Value { return object.Uint64(n) }

// unboxUnsigned's second result is not 0 if v is no such int.
func unboxUnsigned(_ *object.Thread, v object.Value) (n, misfit uint64) {
	if high, low, ok := object.AsUint128(v); ok && v.Is(object.IntType) {
		return low, high
	}
	return 0, 1
}

// unsignedValue returns the int whose bits are n.
func (b *builder) unsignedValue(n *ssa.Value) value {
	w := b.help(boxUnsigned, n)
	w.Box, b.unsigned[w] = intBox, n
	return valueOf(w)
}

// isUnsigned reports whether v is certain to be such an int, and not one that is known to be small.
func (b *builder) isUnsigned(v value) bool {
	return b.unsigned[v.ssa] != nil || v.known && v.class == ssa.Ref && fitsUnsigned(v.constant)
}

func fitsUnsigned(v object.Value) bool {
	_, misfit := unboxUnsigned(nil, v.OrNone())
	return misfit == 0
}

// asUnsigned guards that v is such an int, and returns its bits.
func (b *builder) asUnsigned(v value) *ssa.Value {
	if n := b.unsigned[v.ssa]; n != nil {
		return n
	} else if v.known && fitsUnsigned(v.constant) {
		return b.constant(ssa.Int, object.LowBits(v.constant))
	} else if v.class != ssa.Ref || v.ssa == nil {
		return b.natural(b.as(ssa.Int, v))
	}
	b.currentExit()
	if !v.bound {
		b.present(v.ssa)
	}
	return b.available(expression{op: ssa.Cast, a: v.ssa, aux: 1}, func() *ssa.Value {
		return b.either(b.hasTag(v.ssa, intTag), false, func() *ssa.Value { return b.natural(b.unbox(v.ssa, ssa.Int)) }, func() *ssa.Value {
			n := b.emit(ssa.Helper, ssa.Int, b.function(unboxUnsigned), v.ssa)
			n.Aux = 2
			b.guard(b.isZero(b.secondResult()))
			return n
		})
	})
}

// natural guards that n is not negative.
func (b *builder) natural(n *ssa.Value) *ssa.Value {
	b.guard(condition{ssa.Ge, n, b.number(0)})
	return n
}

// expectsUnsigned reports whether an instruction's operands have all been such ints, and some have needed a box.
func (b *builder) expectsUnsigned(x, y value) bool {
	in := b.in()
	seen := (in.Seen[0] | in.Seen[1]) &^ vm.SeenBothInts
	return in.Failures == 0 && !in.SawOtherInts && seen != 0 && seen&^(vm.SeenInt|vm.SeenBigInt) == 0 &&
		(seen&vm.SeenBigInt != 0 || b.isUnsigned(x) || b.isUnsigned(y))
}

// unsignedOperand is asUnsigned with a shorter way for one that has never had a box.
func (b *builder) unsignedOperand(v value, seen vm.Classes) *ssa.Value {
	if seen&vm.SeenBigInt == 0 && !b.isUnsigned(v) {
		return b.natural(b.as(ssa.Int, v))
	}
	return b.asUnsigned(v)
}

// unsignedArithmetic translates an operator whose result is no larger than its operands, and reports whether it can.
func (b *builder) unsignedArithmetic(op object.BinaryOp, left, right value) bool {
	bitwise := op == object.And || op == object.Or || op == object.Xor
	if !bitwise && op != object.Rshift && op != object.Mod || !b.expectsUnsigned(left, right) {
		return false
	}
	x, y := b.unsignedOperand(left, b.in().Seen[0]), b.unsignedOperand(right, b.in().Seen[1])
	var z *ssa.Value
	switch {
	case bitwise:
		z = b.integer(ringOperations[op], x, y)
	case op == object.Rshift:
		b.guard(below(y, b.number(64)))
		z = b.integer(ssa.Shr, x, y)
	case y.Op == ssa.Const && bits.OnesCount64(uint64(y.Aux)) == 1:
		z = b.integer(ssa.And, x, b.constant(ssa.Int, uint64(y.Aux)-1))
	default:
		b.guard(b.isZero(y).not())
		z = b.emit(ssa.Helper, ssa.Int, b.function(unsignedModulo), x, y)
	}
	// b.small takes bits for signed, so it also holds for those of 2**64 - 1.
	isSmall := func(v value, n *ssa.Value) bool { return b.small[n] && !b.isUnsigned(v) }
	isSmallConst := func(n *ssa.Value) bool { return n.Op == ssa.Const && uint64(n.Aux) <= object.MaxSmall }
	bounded := op == object.And || op == object.Mod
	switch {
	case bounded && isSmallConst(y), op == object.And && isSmallConst(x), op == object.Rshift && y.Op == ssa.Const && y.Aux >= 3:
		b.produceNumber(b.smallInt(z))
	case bounded && isSmall(right, y), op == object.And && isSmall(left, x):
		b.produceNumber(z) // it is small only past a guard
	default:
		b.produce(b.unsignedValue(z))
	}
	return true
}

func unsignedModulo(_ *object.Thread, x, y uint64) uint64 { return x % y }

// compareUnsigned decides a comparison of such ints, and reports whether they are expected.
func (b *builder) compareUnsigned(op object.CompareOp, left, right value, then outcome) bool {
	if !b.expectsUnsigned(left, right) {
		return false
	}
	x, y := b.unsignedOperand(left, b.in().Seen[0]), b.unsignedOperand(right, b.in().Seen[1])
	b.decide([...]condition{below(x, y), below(y, x).not(), equal(x, y), equal(x, y).not(), below(y, x), below(x, y).not()}[op], then)
	return true
}

// maskByComplement translates `x & ~v`, or `x & -v` if plus is 1, for such ints, and reports whether that is what comes.
func (b *builder) maskByComplement(v value, plus int) bool {
	f, in := b.top(), b.in()
	next := &f.Instrs[f.at+1]
	if next.Op < vm.OpBinary || next.Op > vm.OpDivFloat || next.B == next.C || !f.takes(f.at+1, next.C, in.A) || in.Failures > 0 || in.SawOtherInts {
		return false
	}
	seen := (in.Seen[0] | next.Seen[0]) &^ vm.SeenBothInts
	if op, _ := next.Operator(); op != object.And || seen&^vm.SeenInt != vm.SeenBigInt || next.SawLongInts {
		return false
	}
	complement := b.plus(b.integer(ssa.Xor, b.asUnsigned(v), b.number(-1)), plus)
	masked := b.integer(ssa.And, b.asUnsigned(b.get(next.B)), complement)
	b.moveTo(f.at + 1)
	b.produce(b.unsignedValue(masked))
	return true
}
