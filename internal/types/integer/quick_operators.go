package integer

import (
	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

func init() {
	ops.AddFrameless("int.__pow__", 2, ops.Frameless{Func: quickPower})
	ops.AddFrameless("builtins.pow", 2, ops.Frameless{Func: quickPower, Takes: []*object.Type{object.IntType}})
	ops.AddFrameless("builtins.pow", 3, ops.Frameless{Func: quickPowMod})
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
