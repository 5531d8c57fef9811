package jit

import (
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Hashes and random generators compute on big ints and keep only the low bits, as in
// (h * K + c) & MASK. Those bits depend on no others, so the processor's own arithmetic gives them.
// It also has the two words that (h * K + c) % M needs.

var ringOperations = map[object.BinaryOp]ssa.Op{
	object.Add: ssa.Add, object.Sub: ssa.Sub, object.Mul: ssa.Mul, object.And: ssa.And, object.Or: ssa.Or, object.Xor: ssa.Xor, object.Lshift: ssa.Shl,
}

// maxWrapped is how many instructions such an expression may have.
const maxWrapped = 16

// wrapper follows an expression that starts at the current instruction. Every guard exits to its start.
type wrapper struct {
	*builder
	emits     bool
	constants map[vm.Reg]object.Value // loaded on the way
	partial   map[vm.Reg]*ssa.Value   // the temporaries that hold only low bits, and have not been used yet
	// product holds x, y and z while the expression so far is x * y + z.
	product []func() *ssa.Value
	sawBig  bool
}

// wrapAround translates such an expression if one starts here and has needed big ints, and reports whether it has.
func (b *builder) wrapAround() bool {
	follow := func(emits bool) bool {
		return (&wrapper{builder: b, emits: emits, constants: map[vm.Reg]object.Value{}, partial: map[vm.Reg]*ssa.Value{}}).follow()
	}
	return b.in().Failures < widenAfter && follow(false) && follow(true)
}

func (w *wrapper) follow() bool {
	f := w.top()
	for at := f.at; at < f.at+maxWrapped && (at == f.at || !f.headers[at]); at++ {
		in := &f.Instrs[at]
		if in.Op == vm.OpConst || in.Op == vm.OpGetGlobal {
			if !w.loadConstant(in) {
				return false
			}
			continue
		} else if in.Op < vm.OpBinary || in.Op > vm.OpDivFloat || (in.Seen[0]|in.Seen[1])&^(vm.SeenInt|vm.SeenBothInts|vm.SeenBigInt) != 0 {
			return false
		}
		w.sawBig = w.sawBig || in.Failures > 0 || (in.Seen[0]|in.Seen[1])&vm.SeenBigInt != 0
		op, _ := in.Operator()
		right := w.constantIn(in, in.C)
		if mask, ok := maskOf(op, right); ok && w.partial[in.B] != nil && len(w.partial) == 1 {
			return w.finish(at, func() value { return w.masked(w.partial[in.B], mask) })
		} else if op == object.Mod && w.product != nil && w.partial[in.B] != nil && w.partial[in.C] == nil {
			modulus := w.exact(in, in.C)
			return modulus != nil && w.finish(at, func() value { return w.remainder(modulus()) })
		}
		if int(in.A) < f.FirstTemp {
			return false
		} else if w.fold(in, op) {
			continue
		}
		w.noteProduct(in, op)
		operation, ok := ringOperations[op]
		if shifts := op == object.Lshift || op == object.Rshift; shifts && (!right.IsSmall() || uint(right.Small()) > 63) || !shifts && !ok {
			return false
		}
		var x *ssa.Value
		if op == object.Rshift {
			x, operation = w.wholeBits(in), ssa.Shr
		} else {
			x = w.lowBits(in, in.B, in.Seen[0])
		}
		y := w.lowBits(in, in.C, in.Seen[1])
		if x == nil || y == nil {
			return false
		} else if w.emits {
			x = w.integer(operation, x, y)
		}
		w.partial[in.A] = x
		delete(w.constants, in.A)
	}
	return false
}

// fold computes an instruction on two small constants, such as the 64 - k of a rotation, and reports whether it is one.
func (w *wrapper) fold(in *vm.Instr, op object.BinaryOp) bool {
	x, y := w.constantIn(in, in.B), w.constantIn(in, in.C)
	if !x.IsSmall() || !y.IsSmall() || !ops.Arithmetic(x, y, op).IsSmall() {
		return false
	}
	w.constants[in.A] = ops.Arithmetic(x, y, op)
	return true
}

// wholeBits is lowBits for the left operand of >>, which must have no others.
func (w *wrapper) wholeBits(in *vm.Instr) *ssa.Value {
	if _, loaded := w.constants[in.B]; loaded || w.partial[in.B] != nil || in.SawOtherInts || w.in().Failures > 0 || !w.top().regs[in.B].bound {
		return nil
	} else if !w.emits {
		return w.number(0)
	}
	return w.unsignedOperand(w.get(in.B), in.Seen[0])
}

func (w *wrapper) loadConstant(in *vm.Instr) bool {
	v := in.Const
	if in.Op == vm.OpGetGlobal && isInCapitals(in.Name) && w.emits {
		v = w.fixedGlobal(in.Name)
	} else if in.Op == vm.OpGetGlobal && isInCapitals(in.Name) {
		v = w.top().fn.Globals.GetStr(in.Name)
	}
	w.constants[in.A] = v
	return v.OrNone().Is(object.IntType) && int(in.A) >= w.top().FirstTemp
}

// constantIn returns an operand if it is known, or else None.
func (w *wrapper) constantIn(in *vm.Instr, r vm.Reg) object.Value {
	if r == vm.NoReg {
		return in.Const
	} else if v, loaded := w.constants[r]; loaded || w.partial[r] != nil {
		return v.OrNone()
	}
	return w.top().regs[r].constant.OrNone()
}

// maskOf returns the bits that `x op right` keeps, if that is all that it does.
func maskOf(op object.BinaryOp, right object.Value) (mask uint64, ok bool) {
	if !right.Is(object.IntType) {
		return 0, false
	}
	high, low, ok := object.AsUint128(right)
	if op == object.Mod {
		return low - 1, ok && high <= 1 && bits.OnesCount64(high)+bits.OnesCount64(low) == 1
	}
	return low, ok && op == object.And && high == 0
}

// lowBits returns the low 64 bits of an operand, or nil. Until it emits, any value stands for them.
func (w *wrapper) lowBits(in *vm.Instr, r vm.Reg, seen vm.Classes) *ssa.Value {
	if n := w.partial[r]; n != nil {
		delete(w.partial, r) // a second use would find nothing, as the register is not set
		w.constants[r] = object.Nil
		return n
	}
	k := w.constantIn(in, r)
	_, loaded := w.constants[r]
	switch {
	case k.Is(object.IntType):
		return w.constant(ssa.Int, object.LowBits(k))
	case loaded || r == vm.NoReg || !w.top().regs[r].bound:
		return nil
	case !w.emits:
		return w.number(0)
	}
	v := w.get(r)
	if n := w.unsigned[v.ssa]; n != nil {
		return n
	} else if v.class != ssa.Ref || v.ssa == nil || seen&vm.SeenBigInt == 0 && w.in().Failures == 0 {
		return w.as(ssa.Int, v)
	}
	w.currentExit()
	return w.either(w.hasTag(v.ssa, intTag), false, func() *ssa.Value { return w.unbox(v.ssa, ssa.Int) }, func() *ssa.Value {
		w.guard(equal(w.shapeWord(v.ssa, true), embed(w.builder, object.IntType.RootShape())))
		return w.emit(ssa.Helper, ssa.Int, w.function(lowBitsOf), v.ssa)
	})
}

func lowBitsOf(_ *object.Thread, v object.Value) uint64 { return object.LowBits(v) }

// exact returns a way to an operand that is not part of the expression, as an int, or nil.
func (w *wrapper) exact(in *vm.Instr, r vm.Reg) func() *ssa.Value {
	if k := w.constantIn(in, r); k.IsSmall() {
		return given(w.smallInt(w.number(k.Small())))
	} else if _, loaded := w.constants[r]; loaded || r == vm.NoReg || w.partial[r] != nil || !w.top().regs[r].bound {
		return nil
	}
	return func() *ssa.Value { return w.as(ssa.Int, w.get(r)) }
}

func (w *wrapper) noteProduct(in *vm.Instr, op object.BinaryOp) {
	x, y := w.exact(in, in.B), w.exact(in, in.C)
	switch {
	case op == object.Mul && in == w.in() && x != nil && y != nil:
		w.product = []func() *ssa.Value{x, y}
	case op == object.Add && len(w.product) == 2 && w.partial[in.B] != nil && y != nil:
		w.product = append(w.product, y)
	default:
		w.product = nil
	}
}

// remainder divides the product, in two words.
func (w *wrapper) remainder(modulus *ssa.Value) value {
	args := []*ssa.Value{w.function(multiplyModulo), nil, nil, w.number(0), modulus}
	for i, operand := range w.product {
		args[1+i] = operand()
		w.guard(condition{ssa.Ge, args[1+i], w.number(0)})
	}
	w.guard(condition{ssa.Gt, modulus, w.number(0)})
	n := w.emit(ssa.Helper, ssa.Int, args...)
	w.small[n] = w.small[modulus]
	return valueOf(n)
}

func (w *wrapper) masked(n *ssa.Value, mask uint64) value {
	n = w.integer(ssa.And, n, w.constant(ssa.Int, mask))
	if mask > object.MaxSmall {
		return w.unsignedValue(n)
	}
	return valueOf(w.smallInt(n))
}

// finish gives the result of the expression, which ends at an instruction.
func (w *wrapper) finish(at int, result func() value) bool {
	f := w.top()
	for _, earlier := range f.Instrs[f.at:at] { // nothing may need what they would have made
		if f.outlives(earlier.A, at) {
			return false
		}
	}
	if after := &f.Instrs[at+1]; !w.sawBig || after.N != 0 && after.Op >= vm.OpSetItem && after.Op <= vm.OpSetAttr && after.Op != vm.OpGetAttr {
		return false // the end of an update needs its operands
	} else if w.emits {
		v := result()
		w.moveTo(at)
		w.produce(v)
	}
	return true
}
