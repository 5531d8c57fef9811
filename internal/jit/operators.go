package jit

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// Operators that classes define in Python.

// byOperatorRecord is byRecord for a binary operator's method, or its reflection.
func (b *builder) byOperatorRecord(v value, reflected bool, body func(c *ops.AttrCache)) {
	op, _ := b.in().Operator()
	if !b.in().Attrs.HasKind(ops.AttrMethod) {
		b.binaryByOperation()
		return
	}
	b.byRecord(v, func(c *ops.AttrCache) {
		if reflected == (c.Key == object.ReflectedNames[op].Value()) {
			body(c)
		} else {
			b.generic()
		}
	})
}

// binaryByOperation translates an operator that is not expected to run Python code.
func (b *builder) binaryByOperation() {
	in := b.in()
	x, y := b.get(in.B), b.right()
	op, inplace := in.Operator()
	name := object.BinaryNames[op]
	if b.bigArithmetic(op, x, y) {
		return
	} else if typ := b.recordedType(x, in.Seen[0]); typ != nil {
		if inplace && !typ.Lookup(object.InplaceNames[op]).IsNil() {
			name = object.InplaceNames[op]
		}
		if b.fuseWithCall("("+typ.Name()+"."+name.String()+")", x, y) || b.framelessMethod(typ, name, []value{x, y}, b.produce) {
			return
		}
	}
	b.operate(ops.Binary, x, y, b.plain(int(op)), b.plain(map[bool]int{true: 1}[inplace]))
}

// bigArithmetic translates an operator that has seen only ints, some of them big, and reports whether it can.
// The operands that were made for it, as in `a * b + c`, give their storage to later results.
func (b *builder) bigArithmetic(op object.BinaryOp, x, y value) bool {
	seen := b.in().Seen[0] | b.in().Seen[1]
	return seen&^(vm.SeenInt|vm.SeenBothInts) == vm.SeenBigInt && b.anyIntArithmetic(op, x, y)
}

func (b *builder) anyIntArithmetic(op object.BinaryOp, x, y value) bool {
	return b.framelessMethod(object.IntType, object.BinaryNames[op], []value{x, y, constantValue(object.SmallInt(b.spentOperands()))}, func(result value) {
		b.noteNew(result.ssa)
		b.produce(result)
	})
}

// outgrowing translates, with no exits, an operator on ints whose results have not always fitted 64 bits. It reports whether this is one.
func (b *builder) outgrowing(op object.BinaryOp) bool {
	in := b.in()
	if op != object.Add && op != object.Sub && op != object.Mul && op != object.Lshift || in.Failures != 1 ||
		(in.Seen[0]|in.Seen[1])&^(vm.SeenBigInt|vm.SeenBothInts) != vm.SeenInt {
		return false
	}
	v, w := b.ref(b.get(in.B)), b.ref(b.right())
	anyInts := func() {
		if !b.anyIntArithmetic(op, b.get(in.B), b.right()) {
			b.generic()
		}
	}
	b.branch(b.hasTag(b.integer(ssa.And, v, w), intTag), func() {
		x, y := b.unbox(v, ssa.Int), b.unbox(w, ssa.Int)
		switch op {
		case object.Mul:
			b.branch(below(b.integer(ssa.Or, b.plus(x, 1<<31), b.plus(y, 1<<31)), b.number(1<<32)), func() { b.produceNumber(b.integer(ssa.Mul, x, y)) }, anyInts)
		case object.Lshift:
			count := b.integer(ssa.And, y, b.number(63))
			z := b.integer(ssa.Shl, x, count)
			lost := b.integer(ssa.Or, b.integer(ssa.Xor, b.integer(ssa.Shr, z, count), x), b.integer(ssa.Xor, count, y))
			b.branch(b.isZero(b.integer(ssa.Or, lost, b.integer(ssa.Shr, x, b.number(63)))), func() { b.produce(b.unsignedValue(z)) }, anyInts)
		default:
			b.produceNumber(b.intArithmetic(op, x, y))
		}
	}, anyInts)
	return true
}

func (b *builder) unaryOfInt(v value, name *object.Str) {
	if b.classes(v, b.in().Seen[0])&^vm.SeenInt != vm.SeenBigInt || !b.framelessMethod(object.IntType, name, []value{v}, b.produce) {
		b.generic()
	}
}

// operatorMethod translates an operator whose left operand's class defines it.
func (b *builder) operatorMethod(x, y value) {
	b.byOperatorRecord(x, false, func(c *ops.AttrCache) {
		// The right operand goes first only if its class derives from the left's.
		if shape := b.knownShape(y); shape == nil {
			w := b.ref(y)
			b.currentExit()
			b.either(b.hasTag(w, objectTag), false, func() *ssa.Value {
				b.guard(b.hasType(w, c.Shape.Type))
				return w
			}, given(w))
		} else if shape.Type != c.Shape.Type && shape.Type.Has(object.Heap) {
			b.generic()
			return
		}
		b.invoke(object.Unchecked[object.Function](c.Value), []value{b.get(b.in().B), b.right()}, nil, vm.Operator, dead.value)
	})
}

// reflectedMethod translates an operator on an immediate number and an instance of a class that defines it.
func (b *builder) reflectedMethod(x, y value) {
	b.byOperatorRecord(y, true, func(c *ops.AttrCache) {
		if w := b.ref(x); b.assuming(b.hasTag(w, objectTag).not()) {
			b.invoke(object.Unchecked[object.Function](c.Value), []value{b.right(), b.get(b.in().B)}, nil, vm.Operator, dead.value)
		}
	})
}

var (
	nameNeg    = object.Intern("__neg__")
	nameInvert = object.Intern("__invert__")
	nameAbs    = object.Intern("__abs__")
)

// unaryMethod translates an operation whose result is that of the special method of v, the recorded operand.
func (b *builder) unaryMethod(v value, name *object.Str) {
	b.byClass(v, b.in().Seen[0], vm.SeenOther|vm.SeenNamedTuple, func(typ *object.Type) {
		if fn := b.pythonMethod(typ, name); fn != nil {
			b.invoke(fn, []value{v}, nil, vm.ToCaller, dead.value)
		} else if typ == object.ComplexType && name == nameAbs {
			if w := b.helpWithParts(modulus, b.partsOf(v, vm.SeenOther)); b.assuming(b.isZero(w).not()) {
				b.produceNumber(b.unbox(w, ssa.Float))
			}
		} else if !b.framelessMethod(typ, name, []value{v}, b.produce) {
			b.generic()
		}
	})
}
