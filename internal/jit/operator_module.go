package jit

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ssa"
	"github.com/gorgon-py/gorgon/internal/vm"
)

// The functions of the module operator, on numbers.

func addOperatorIntrinsics() {
	for name, op := range map[string]object.BinaryOp{
		"add": object.Add, "sub": object.Sub, "mul": object.Mul, "truediv": object.TrueDiv, "floordiv": object.FloorDiv, "mod": object.Mod,
		"lshift": object.Lshift, "rshift": object.Rshift, "and_": object.And, "or_": object.Or, "xor": object.Xor,
	} {
		intrinsics["_operator."+name] = func(b *builder, a *arguments) bool {
			give := func(n *ssa.Value) {
				if n == nil {
					b.generic()
				} else {
					b.produce(valueOf(n))
				}
			}
			return b.onNumbers(a, false, func(x, y *ssa.Value) { give(b.intArithmetic(op, x, y)) }, func(x, y *ssa.Value) { give(b.floatArithmetic(op, x, y)) })
		}
	}
	for name, op := range map[string]object.CompareOp{"lt": object.Lt, "le": object.Le, "eq": object.Eq, "ne": object.Ne, "gt": object.Gt, "ge": object.Ge} {
		intrinsics["_operator."+name] = func(b *builder, a *arguments) bool {
			return b.onNumbers(a, true, func(x, y *ssa.Value) { b.compareInts(op, x, y, b.produceBool) }, func(x, y *ssa.Value) { b.compareFloats(op, x, y, b.produceBool) })
		}
	}
}

// onNumbers is numeric for the arguments of a call, and reports whether they are two numbers.
func (b *builder) onNumbers(a *arguments, exact bool, ints, floats func(x, y *ssa.Value)) bool {
	if len(a.values) != 2 {
		return false
	}
	left, right := a.classes(0), a.classes(1)
	if left == 0 || right == 0 || (left|right)&^numbers != 0 {
		return false
	}
	b.numeric(operands{a.values[0], a.values[1], left, right, left&right&vm.SeenInt != 0}, exact, ints, floats, b.generic)
	return true
}
