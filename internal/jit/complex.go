package jit

import (
	"math"
	"slices"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// A new complex is a virtual object whose two words are unboxed floats.

// parts are those of a complex number. A real one has no imaginary part at all, which keeps the other operand's signed zeros.
type parts struct{ re, im *ssa.Value }

func (b *builder) createComplex(z parts) value {
	return b.create(object.ComplexType.RootShape(), 0, 3, valueOf(z.re), valueOf(z.im))
}

func (o *virtual) isComplex() bool { return o.shape.Type == object.ComplexType }

func boxComplex(_ *object.Thread, re, im uint64) object.Value {
	return object.NewComplex(complex(math.Float64frombits(re), math.Float64frombits(im)))
}

// helpWithParts calls a helper that takes the bits of both parts.
func (b *builder) helpWithParts(helper any, z parts) *ssa.Value {
	return b.help(helper, b.compute(ssa.Cast, ssa.Int, z.re), b.compute(ssa.Cast, ssa.Int, z.im))
}

// partsOf guards that v is a real number if it has been seen as one, and otherwise that it is a complex.
func (b *builder) partsOf(v value, seen vm.Classes) parts {
	if seen&^numbers == 0 {
		return parts{re: b.asFloat(v, seen, false)}
	} else if v.virtual != 0 && b.objects[v.virtual-1].isComplex() {
		words := b.objects[v.virtual-1].words
		return parts{words[1].ssa, words[2].ssa}
	}
	w, at := b.exactly(v, object.ComplexType), unsafe.Offsetof(object.Complex{}.Number)
	return parts{b.compute(ssa.Cast, ssa.Float, b.loadFixed(ssa.Int, field(w, at))), b.compute(ssa.Cast, ssa.Float, b.loadFixed(ssa.Int, field(w, at+8)))}
}

// expectsComplex reports whether one operand has been a complex, and the other a complex or an immediate number.
func (b *builder) expectsComplex(o operands) bool {
	fits := func(v value, seen vm.Classes) bool {
		shape := b.knownShape(v)
		return seen != 0 && seen&^numbers == 0 || seen == vm.SeenOther && (shape == nil || shape.Type == object.ComplexType)
	}
	known := object.ComplexType.RootShape()
	return b.in().Failures == 0 && fits(o.x, o.left) && fits(o.y, o.right) &&
		(slices.Equal(b.in().Shapes, []*object.Shape{known}) || b.knownShape(o.x) == known || b.knownShape(o.y) == known) && (o.left|o.right)&vm.SeenOther != 0
}

// complexArithmetic translates an operator on complex numbers, and reports whether it can.
func (b *builder) complexArithmetic(op object.BinaryOp, o operands) bool {
	scales, squares := op == object.TrueDiv && o.right&^numbers == 0, op == object.Pow && o.y.constant == object.SmallInt(2)
	if op != object.Add && op != object.Sub && op != object.Mul && !scales && !squares || !b.expectsComplex(o) {
		return false
	}
	x := b.partsOf(o.x, o.left)
	if !squares {
		b.produce(b.createComplex(b.combineParts(op, x, b.partsOf(o.y, o.right))))
		return true
	}
	// A power starts from 1+0j, which settles the signs of zeros, and raises where * gives an infinity.
	z := b.combineParts(object.Mul, parts{b.fraction(1), b.fraction(0)}, b.combineParts(object.Mul, x, x))
	b.guard(condition{ssa.FLe, b.floatArithmetic(object.Add, b.absFloat(z.re), b.absFloat(z.im)), b.fraction(math.MaxFloat64)})
	b.produce(b.createComplex(z))
	return true
}

func (b *builder) combineParts(op object.BinaryOp, x, y parts) parts {
	z := parts{re: b.floatArithmetic(op, x.re, y.re)}
	times := func(x, y *ssa.Value) *ssa.Value { return b.floatArithmetic(object.Mul, x, y) }
	switch additive := op == object.Add || op == object.Sub; {
	case additive && y.im == nil:
		z.im = x.im
	case op == object.Add && x.im == nil:
		z.im = y.im
	case op == object.Sub && x.im == nil:
		z.im = b.negateFloat(y.im)
	case additive:
		z.im = b.floatArithmetic(op, x.im, y.im)
	case y.im == nil:
		z.im = b.floatArithmetic(op, x.im, y.re)
	case x.im == nil:
		z.im = times(x.re, y.im)
	default:
		z = parts{b.floatArithmetic(object.Sub, z.re, times(x.im, y.im)), b.floatArithmetic(object.Add, times(x.re, y.im), times(x.im, y.re))}
		b.guard(condition{ssa.FEq, z.re, z.re}) // a NaN may have to become an infinity
	}
	return z
}

func (b *builder) newComplex(a *arguments) bool {
	isReal := func(i int) bool { return a.classes(i) != 0 && a.classes(i)&^numbers == 0 }
	if len(a.values) != 2 || !isReal(0) || !isReal(1) || b.in().Failures > 0 {
		return false
	}
	b.produce(b.createComplex(parts{b.asFloat(a.values[0], a.classes(0), false), b.asFloat(a.values[1], a.classes(1), false)}))
	return true
}

// complexAttribute translates z.real or z.imag, and reports whether g is one of them.
func (b *builder) complexAttribute(g *object.GetSet, v value) bool {
	name := g.Name.String()
	if shape := b.knownShape(v); shape != object.ComplexType.RootShape() || name != "real" && name != "imag" {
		return false
	}
	z := b.partsOf(v, vm.SeenOther)
	b.produceAttribute(valueOf(map[string]*ssa.Value{"real": z.re, "imag": z.im}[name]))
	return true
}

// modulus declines a result that is not an immediate float, or may be an overflow.
func modulus(_ *object.Thread, re, im uint64) object.Value {
	if f := libm.Hypot(math.Float64frombits(re), math.Float64frombits(im)); arith.IsFinite(f) && object.IsFloatWord(object.FloatWord(f)) {
		return object.Float(f)
	}
	return object.Nil
}
