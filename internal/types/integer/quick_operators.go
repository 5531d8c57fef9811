package integer

import (
	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	for op, apply := range map[object.BinaryOp]object.BinaryFunc{
		object.Add: add, object.Sub: subtract, object.Mul: multiply, object.FloorDiv: floorDivide, object.Mod: modulo,
		object.And: and, object.Or: or, object.Xor: xor, object.Rshift: shiftRight,
	} {
		ops.AddFrameless("int."+object.BinaryNames[op].String(), 3, ops.Frameless{Func: quickOperator(op, apply)})
	}
	shift := quickOperator(object.Lshift, shiftLeft)
	ops.AddFrameless("int.__lshift__", 3, ops.Frameless{Func: func(t *object.Thread, a, b, spent, _ object.Value) object.Value {
		const longestShift = 1 << 19
		if uint(b.Small()) > longestShift {
			return object.Nil
		}
		return shift(t, a, b, spent, object.Nil)
	}})
	for name, apply := range map[string]object.UnaryFunc{"__neg__": negate, "__invert__": invert, "bit_length": countDigits, "bit_count": bitCount} {
		ops.AddFrameless("int."+name, 1, ops.Frameless{Func: func(t *object.Thread, v, _, _, _ object.Value) object.Value {
			if uint(object.WordsIn(v)) >= mostWords {
				return object.Nil
			}
			return ops.UnlessFailed(apply(t, v))
		}})
	}
	ops.AddFrameless("int.__pow__", 2, ops.Frameless{Func: quickPower})
	ops.AddFrameless("builtins.pow", 2, ops.Frameless{Func: quickPower, Takes: []*object.Type{object.IntType}})
	ops.AddFrameless("builtins.pow", 3, ops.Frameless{Func: quickPowMod})
}

const mostWords, mostProducts = 1 << 14, 1 << 20

// quickOperator takes plain ints, unless they might take long enough to need a poll. Its result shares nothing with them.
// The bits 1 and 2 of its third argument say that nothing refers to the first or the second any more.
func quickOperator(op object.BinaryOp, apply object.BinaryFunc) ops.FramelessFunc {
	return func(t *object.Thread, a, b, spent, _ object.Value) object.Value {
		m, n := object.WordsIn(a), object.WordsIn(b)
		if uint(m|n) < leastRecycled {
			return ops.UnlessFailed(apply(t, a, b))
		} else if uint(m|n) >= mostWords || op == object.Mul && m*n > mostProducts || (op == object.FloorDiv || op == object.Mod) && (m-n)*n > mostProducts {
			return object.Nil
		}
		result := ops.UnlessFailed(apply(t, a, b))
		for i, operand := range [...]object.Value{a, b} {
			if spent.Small()>>i&1 != 0 && !result.IsNil() && object.WordsIn(operand) >= leastRecycled {
				workspaces.Get(t).recycle(object.BigOf(operand).Bits())
			}
		}
		return result
	}
}

func quickPower(_ *object.Thread, a, b, _, _ object.Value) object.Value {
	if a.IsSmall() && object.IsFloatWord(b.Word()) {
		return ops.UnlessFailed(object.FloatPow(float64(a.Small()), object.WordFloat(b.Word())))
	} else if a.IsSmall() && b.IsSmall() && b.Small() >= 0 {
		if result, fits := arith.Pow(int64(a.Small()), int64(b.Small())); fits {
			return object.Int64(result)
		}
	}
	return object.Nil
}

func quickPowMod(_ *object.Thread, a, b, mod, _ object.Value) object.Value {
	if n, m, ok := bothUint128(b, mod); ok && n.High == 0 && fitsWord(m) && a.IsSmall() && b.Is(object.IntType) && mod.Is(object.IntType) {
		return object.Uint64(arith.PowMod(modWord(a, m.Low), n.Low, m.Low))
	}
	return object.Nil
}
