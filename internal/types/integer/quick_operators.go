package integer

import (
	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	for name, op := range map[string]object.BinaryFunc{
		"add": add, "sub": subtract, "mul": multiply, "floordiv": floorDivide, "mod": modulo, "and": and, "or": or, "xor": xor, "rshift": shiftRight,
	} {
		ops.AddFrameless("int.__"+name+"__", 2, ops.Frameless{Func: func(t *object.Thread, a, b, _, _ object.Value) object.Value {
			if !isModest(a) || !isModest(b) {
				return object.Nil
			}
			return ops.UnlessFailed(op(t, a, b))
		}})
	}
	ops.AddFrameless("int.__pow__", 2, ops.Frameless{Func: quickPower})
	ops.AddFrameless("builtins.pow", 2, ops.Frameless{Func: quickPower, Takes: []*object.Type{object.IntType}})
	ops.AddFrameless("builtins.pow", 3, ops.Frameless{Func: quickPowMod})
}

// isModest reports whether v is a plain int on which no operator takes long enough to need a poll.
func isModest(v object.Value) bool {
	const mostWords = 1000
	if v.IsSmall() {
		return true
	} else if !v.Is(object.IntType) {
		return false
	}
	_, fits := object.AsInt64(v)
	return fits || len(object.BigOf(v).Bits()) <= mostWords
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
	if n, m, ok := bothUint128(b, mod); ok && n.high == 0 && m.fitsWord() && a.IsSmall() && b.Is(object.IntType) && mod.Is(object.IntType) {
		return object.Uint64(arith.PowMod(modWord(a, m.low), n.low, m.low))
	}
	return object.Nil
}
