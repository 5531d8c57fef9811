package jit

import (
	"math"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// operands is a pair of values, and the classes that they are expected to have.
type operands struct {
	x, y        value
	left, right vm.Classes
	bothInts    bool
}

// expect adds what the current instruction's form says to what has been recorded.
func (b *builder) expect(x, y value) operands {
	in := b.in()
	left, right := in.Seen[0], in.Seen[1]
	switch op := in.Op; {
	case vm.OpJumpLt <= op && op <= vm.OpJumpGtK, vm.OpAddInt <= op && op <= vm.OpRshiftInt:
		left, right = left|vm.SeenInt|vm.SeenBothInts, right|vm.SeenInt
	case op == vm.OpJumpFloat, vm.OpAddFloat <= op && op <= vm.OpDivFloat:
		left, right = left|vm.SeenFloat, right|vm.SeenFloat
	case (op == vm.OpJumpMixed || op == vm.OpMixed) && left&numbers == 0:
		left, right = left|numbers, right|numbers
	}
	o := operands{x, y, b.classes(x, left), b.classes(y, right), left&vm.SeenBothInts != 0}
	o.bothInts = o.left&o.right&vm.SeenInt != 0 && (o.bothInts || o.left|o.right == vm.SeenInt)
	return o
}

// numeric runs ints if both operands are ints, floats if they are numbers and one is
// a float, or else others, which may be nil.
func (b *builder) numeric(o operands, exact bool, ints, floats func(x, y *ssa.Value), others func()) {
	again := func(o operands) {
		o.bothInts = o.left&o.right&vm.SeenInt != 0
		b.numeric(o, exact, ints, floats, others)
	}
	if o.left&boxedNumbers != 0 && o.right&(numbers|boxedNumbers) != 0 && !b.unboxing(&o.x, &o.left, func() { again(o) }) ||
		o.right&boxedNumbers != 0 && o.left&numbers != 0 && !b.unboxing(&o.y, &o.right, func() { again(o) }) {
		return
	}
	if o.left&numbers == 0 || o.right&numbers == 0 {
		others()
		return
	}
	if (o.left|o.right)&^numbers != 0 || b.in().Failures >= widenAfter {
		for _, v := range []value{o.x, o.y} {
			if v.class == ssa.Ref && !b.when(b.hasTag(b.ref(v), objectTag), others) {
				return
			}
		}
		if o.left, o.right = o.left&numbers, o.right&numbers; b.in().Failures >= widenAfter {
			o.left, o.right = b.classes(o.x, numbers), b.classes(o.y, numbers)
			o.bothInts = o.left&o.right&vm.SeenInt != 0
		}
	}
	asInts := func() { ints(b.as(ssa.Int, o.x), b.as(ssa.Int, o.y)) }
	if o.left|o.right == vm.SeenInt {
		asInts()
		return
	}
	if o.left&o.right&vm.SeenInt != 0 {
		both := b.areInts(o.x, o.y)
		if !o.bothInts {
			b.guard(both.not())
		} else if !b.when(both, asInts) {
			return
		}
	}
	floats(b.asFloat(o.x, o.left, exact), b.asFloat(o.y, o.right, exact))
}

// unboxing runs then for a float, or an int of up to 64 bits, that is in a box, with the operand and its classes changed
// to the number. It reports whether the operand may be something else, which it leaves in those.
func (b *builder) unboxing(v *value, classes *vm.Classes, then func()) bool {
	boxed, seen := *v, *classes
	for _, class := range []vm.Classes{vm.SeenBoxedFloat, vm.SeenBigInt} {
		w, typ := b.ref(boxed), object.FloatType
		if seen&class == 0 {
			continue
		} else if class == vm.SeenBigInt {
			typ = object.IntType
		}
		shape := b.shapeWord(w, false)
		if class == vm.SeenBigInt {
			isInt := equal(shape, embed(b, typ.RootShape()))
			shape = b.either(isInt, false, func() *ssa.Value {
				return b.choose(b.isZero(b.loadFixed(ssa.Int, field(w, object.IntBigOffset))), shape, b.number(0))
			}, given(b.number(0)))
		}
		if !b.when(equal(shape, embed(b, typ.RootShape())), func() {
			n := b.loadFixed(ssa.Int, field(w, object.BoxedNumberOffset))
			if *v, *classes = valueOf(n), vm.SeenInt; class == vm.SeenBoxedFloat {
				*v, *classes = valueOf(b.compute(ssa.Cast, ssa.Float, n)), vm.SeenFloat
			}
			then()
		}) {
			return false
		}
	}
	*v, *classes = boxed, seen&^boxedNumbers|vm.SeenOther
	return true
}

func (b *builder) areInts(x, y value) condition {
	switch {
	case x.class == ssa.Int:
		return b.hasTag(b.ref(y), intTag)
	case y.class == ssa.Int:
		return b.hasTag(b.ref(x), intTag)
	}
	return b.hasTag(b.integer(ssa.And, b.ref(x), b.ref(y)), intTag)
}

func (b *builder) binary() {
	in := b.in()
	if b.wrapAround() {
		return
	}
	op, inplace := in.Operator()
	if b.unsignedArithmetic(op, b.get(in.B), b.right()) || in.SawLongInts && b.bigArithmetic(op, b.get(in.B), b.right()) || b.outgrowing(op) {
		return
	}
	o := b.expect(b.get(in.B), b.right())
	if (op == object.Add || op == object.Sub || op == object.Mul) && (o.left|o.right)&^numbers == vm.SeenSingleton && in.Failures < widenAfter {
		o.x, o.left = b.boolAsInt(o.x, o.left)
		o.y, o.right = b.boolAsInt(o.y, o.right)
		o.bothInts = o.left&o.right&vm.SeenInt != 0
	}
	b.numeric(o, false,
		func(x, y *ssa.Value) { b.produceNumber(b.intArithmetic(op, x, y)) },
		func(x, y *ssa.Value) { b.produceNumber(b.floatArithmetic(op, x, y)) },
		func() {
			if op == object.Add && o.left == vm.SeenStr && o.right == vm.SeenStr {
				b.concatenate(o.x, o.y)
			} else if op == object.Add && !inplace && o.left == vm.SeenList && o.right == vm.SeenList && in.Failures < widenAfter {
				b.joinLists(o.x, o.y)
			} else if op == object.Add && o.left == vm.SeenTuple && o.right == vm.SeenTuple && in.Failures == 0 {
				b.joinTuples(o.x, o.y)
			} else if b.complexArithmetic(op, o) {
				return
			} else if o.left&^numbers == 0 {
				b.reflectedMethod(o.x, o.y)
			} else {
				b.operatorMethod(o.x, o.y)
			}
		})
}

// boolAsInt returns v and its classes with a bool counting as an int.
func (b *builder) boolAsInt(v value, classes vm.Classes) (value, vm.Classes) {
	if classes&vm.SeenSingleton == 0 {
		return v, classes
	}
	w := b.ref(v)
	isTrue := equal(w, b.word(object.True))
	if v.typ == object.BoolType {
		return valueOf(b.smallInt(b.choose(isTrue, b.number(1), b.number(0)))), vm.SeenInt
	}
	w = b.choose(isTrue, b.word(object.SmallInt(1)), b.choose(equal(w, b.word(object.False)), b.word(object.SmallInt(0)), w))
	return valueOf(w), classes&numbers | vm.SeenInt
}

// produceNumber takes nil for an operation that has no fast path.
func (b *builder) produceNumber(n *ssa.Value) {
	if n == nil {
		b.binaryByOperation()
	} else {
		b.produce(valueOf(n))
	}
}

func (b *builder) checked(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if op != ssa.MulChecked && (b.small[x] && b.small[y] || isConst(y, 1) && b.lookUp(roomForOne(op, x)) != nil) { // 62 bits cannot overflow 64
		return b.integer(map[ssa.Op]ssa.Op{ssa.AddChecked: ssa.Add, ssa.SubChecked: ssa.Sub}[op], x, y)
	}
	return b.available(expression{op: op, a: x, b: y}, func() *ssa.Value {
		exit := b.currentExit()
		v := b.emit(op, ssa.Int, x, y)
		v.Exit = exit
		return v
	})
}

func (b *builder) intArithmetic(op object.BinaryOp, x, y *ssa.Value) *ssa.Value {
	switch op {
	case object.Add:
		return b.checked(ssa.AddChecked, x, y)
	case object.Sub:
		return b.checked(ssa.SubChecked, x, y)
	case object.Mul:
		return b.checked(ssa.MulChecked, x, y)
	case object.And, object.Or, object.Xor:
		z := b.integer(map[object.BinaryOp]ssa.Op{object.And: ssa.And, object.Or: ssa.Or, object.Xor: ssa.Xor}[op], x, y)
		b.small[z] = b.small[x] && b.small[y] || op == object.And && y.Op == ssa.Const && y.Aux >= 0 && b.small[y]
		return z
	case object.Lshift:
		b.guard(below(y, b.number(63)))
		z := b.integer(ssa.Shl, x, y)
		b.guard(equal(b.integer(ssa.Sar, z, y), x))
		return z
	case object.Rshift:
		b.guard(below(y, b.number(64)))
		z := b.integer(ssa.Sar, x, y)
		b.small[z] = b.small[x]
		return z
	case object.FloorDiv, object.Mod:
		return b.divide(op, x, y)
	case object.TrueDiv:
		return b.floatArithmetic(op, b.asFloat(valueOf(x), 0, true), b.asFloat(valueOf(y), 0, true))
	case object.Pow:
		if isConst(y, 2) {
			return b.checked(ssa.MulChecked, x, x)
		}
	}
	return nil
}

func (b *builder) divide(op object.BinaryOp, x, y *ssa.Value) (z *ssa.Value) {
	b.guard(condition{ssa.Gt, y, b.number(0)})
	if powerOfTwo := y.Op == ssa.Const && bits.OnesCount64(uint64(y.Aux)) == 1; powerOfTwo && op == object.Mod {
		z = b.integer(ssa.And, x, b.number(int(y.Aux-1)))
	} else if powerOfTwo {
		z = b.integer(ssa.Sar, x, b.number(bits.TrailingZeros64(uint64(y.Aux))))
	} else if y.Op == ssa.Const && y.Aux > 0 {
		if z = b.divideByConstant(x, uint64(y.Aux)); op == object.Mod {
			z = b.integer(ssa.Sub, x, b.integer(ssa.Mul, z, y))
		}
	} else {
		// The processor rounds towards zero, and Python downwards.
		quotient := b.integer(ssa.Div, x, y)
		remainder := b.integer(ssa.Sub, x, b.integer(ssa.Mul, quotient, y))
		negative := b.integer(ssa.Sar, remainder, b.number(63))
		if z = b.integer(ssa.Add, quotient, negative); op == object.Mod {
			z = b.integer(ssa.Add, remainder, b.integer(ssa.And, negative, y))
		}
	}
	b.small[z] = op == object.Mod && b.small[y] || op == object.FloorDiv && b.small[x]
	return z
}

// divideByConstant multiplies by the reciprocal of a divisor that is no power of two. As ^x is -x-1,
// the quotient of a negative x, rounded down, is the complement of that of its complement.
func (b *builder) divideByConstant(x *ssa.Value, divisor uint64) *ssa.Value {
	shift := bits.Len64(divisor) - 1
	reciprocal, _ := bits.Div64(1<<shift, 0, divisor)
	sign := b.integer(ssa.Sar, x, b.number(63))
	high := b.integer(ssa.MulHigh, b.integer(ssa.Xor, x, sign), b.constant(ssa.Int, reciprocal+1))
	return b.integer(ssa.Xor, b.integer(ssa.Shr, high, b.number(shift)), sign)
}

func (b *builder) floatArithmetic(op object.BinaryOp, x, y *ssa.Value) *ssa.Value {
	switch op {
	case object.Add:
		return b.compute(ssa.FAdd, ssa.Float, x, y)
	case object.Sub:
		return b.compute(ssa.FSub, ssa.Float, x, y)
	case object.Mul:
		return b.compute(ssa.FMul, ssa.Float, x, y)
	case object.TrueDiv:
		if y.Op != ssa.Const || y.Aux<<1 == 0 {
			b.guard(condition{ssa.NotFEq, y, b.fraction(0)})
		}
		return b.compute(ssa.FDiv, ssa.Float, x, y)
	case object.Pow:
		if y == b.fraction(2) {
			z := b.compute(ssa.FMul, ssa.Float, x, x)
			b.guard(condition{ssa.FLe, z, b.fraction(math.MaxFloat64)}) // ** raises where * gives infinity
			return z
		}
	}
	return nil
}

func (b *builder) negate(v value) {
	if b.maskByComplement(v, 1) {
		return
	}
	switch b.classes(v, b.in().Seen[0]) {
	case vm.SeenInt:
		b.produceNumber(b.checked(ssa.SubChecked, b.smallInt(b.number(0)), b.as(ssa.Int, v)))
	case vm.SeenFloat:
		b.produceNumber(b.negateFloat(b.as(ssa.Float, v)))
	case vm.SeenBigInt, vm.SeenBigInt | vm.SeenInt:
		b.unaryOfInt(v, nameNeg)
	default:
		b.unaryMethod(v, nameNeg)
	}
}

func (b *builder) negateFloat(f *ssa.Value) *ssa.Value {
	return b.compute(ssa.Cast, ssa.Float, b.integer(ssa.Xor, b.compute(ssa.Cast, ssa.Int, f), b.number(math.MinInt64)))
}

func (b *builder) invert(v value) {
	if b.maskByComplement(v, 0) {
		return
	} else if b.classes(v, b.in().Seen[0]) != vm.SeenInt {
		b.unaryOfInt(v, nameInvert)
		return
	}
	n := b.as(ssa.Int, v)
	inverted := b.integer(ssa.Xor, n, b.number(-1))
	b.small[inverted] = b.small[n]
	b.produceNumber(inverted)
}
