package mathmod

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// These take immediate numbers, and leave a result that is not finite to the ordinary way, which knows the errors.

func init() {
	for _, u := range [...]struct {
		name string
		f    func(float64) float64
	}{
		{"math.sin", libm.Sin}, {"math.cos", libm.Cos}, {"math.tan", libm.Tan}, {"math.atan", libm.Atan},
		{"math.asin", libm.Asin}, {"math.acos", libm.Acos}, {"math.tanh", libm.Tanh}, {"math.exp", libm.Exp},
		{"math.log", libm.Log}, {"math.log2", libm.Log2}, {"math.log10", libm.Log10}, {"math.fabs", math.Abs},
	} {
		ops.AddFrameless(u.name, 1, ops.Frameless{Func: func(_ *object.Thread, x, _, _, _ object.Value) object.Value {
			if x.IsObject() {
				return object.Nil
			}
			return ifFinite(u.f(ops.AsFloat(x)))
		}})
	}
	addBinary("math.pow", libm.Pow)
	addBinary("math.atan2", libm.Atan2)
	addBinary("math.copysign", math.Copysign)
	addBinary("math.hypot", libm.Hypot)
	ops.AddFrameless("math.floor", 1, ops.Frameless{Func: quickRounding(math.Floor)})
	ops.AddFrameless("math.ceil", 1, ops.Frameless{Func: quickRounding(math.Ceil)})
	ops.AddFrameless("math.gcd", 2, ops.Frameless{Func: quickGCD})
	ops.AddFrameless("math.isqrt", 1, ops.Frameless{Func: quickIsqrt})
	ops.AddFrameless("math.isclose", 2, ops.Frameless{Func: quickIsClose})
}

func ifFinite(y float64) object.Value {
	if !arith.IsFinite(y) {
		return object.Nil
	}
	return object.Float(y)
}

func addBinary(name string, f func(x, y float64) float64) {
	ops.AddFrameless(name, 2, ops.Frameless{Func: func(_ *object.Thread, x, y, _, _ object.Value) object.Value {
		if x.IsObject() || y.IsObject() {
			return object.Nil
		}
		return ifFinite(f(ops.AsFloat(x), ops.AsFloat(y)))
	}})
}

func quickRounding(round func(float64) float64) ops.FramelessFunc {
	return func(_ *object.Thread, x, _, _, _ object.Value) object.Value {
		if x.IsSmall() {
			return x
		} else if f := object.WordFloat(x.Word()); !x.IsObject() && math.Abs(f) < object.MaxSmall/2 {
			return object.SmallInt(int(round(f)))
		}
		return object.Nil
	}
}

func quickGCD(_ *object.Thread, a, b, _, _ object.Value) object.Value {
	if !a.IsSmall() || !b.IsSmall() {
		return object.Nil
	}
	return object.Int64(arith.GCD(magnitude(a), magnitude(b)))
}

func quickIsqrt(_ *object.Thread, n, _, _, _ object.Value) object.Value {
	if !n.IsSmall() || n.Small() < 0 {
		return object.Nil
	}
	return object.Int64(arith.Isqrt(int64(n.Small())))
}

func quickIsClose(_ *object.Thread, a, b, _, _ object.Value) object.Value {
	if a.IsObject() || b.IsObject() {
		return object.Nil
	}
	const tolerance = 1e-9
	x, y := ops.AsFloat(a), ops.AsFloat(b)
	gap := math.Abs(x - y)
	return object.Bool(x == y || arith.IsFinite(gap) && (gap <= math.Abs(tolerance*x) || gap <= math.Abs(tolerance*y)))
}
