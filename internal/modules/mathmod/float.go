package mathmod

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

// floatFunctions are those about the representation of floats.
func floatFunctions() []object.Member {
	return []object.Member{
		rounding("floor", math.Floor),
		rounding("ceil", math.Ceil),
		bind.F1("trunc(x, /)", trunc),
		function("fabs", math.Abs, ""),
		bind.F2("copysign(x, y, /)", func(_ *object.Thread, x, y float64) (object.Value, error) {
			return object.Float(math.Copysign(x, y)), nil
		}),
		remainder("fmod", arith.Fmod),
		remainder("remainder", math.Remainder),
		bind.F3("fma(x, y, z, /)", fma),
		bind.F1("frexp(x, /)", frexp),
		bind.F2("ldexp(x, i, /)", ldexp),
		bind.F1("modf(x, /)", modf),
		bind.F1("isfinite(x, /)", func(_ *object.Thread, x float64) (object.Value, error) { return object.Bool(arith.IsFinite(x)), nil }),
		bind.F1("isinf(x, /)", func(_ *object.Thread, x float64) (object.Value, error) { return object.Bool(math.IsInf(x, 0)), nil }),
		bind.F1("isnan(x, /)", func(_ *object.Thread, x float64) (object.Value, error) { return object.Bool(math.IsNaN(x)), nil }),
		bind.F4("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", func(_ *object.Thread, a, b, relative, absolute float64) (object.Value, error) {
			return object.IsClose(complex(a, 0), complex(b, 0), relative, absolute)
		}),
		bind.F3("nextafter(x, y, /, *, steps=None)", nextAfter),
		bind.F1("ulp(x, /)", ulp),
	}
}

// rounding declares a function that defers to the special method of its name.
func rounding(name string, round func(float64) float64) object.Member {
	method := object.Intern("__" + name + "__")
	return bind.F1(name+"(x, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
		if v.IsSmall() {
			return v, nil
		}
		if !v.Is(object.FloatType) {
			if result, err := object.CallSpecial(t, v, method); err != nil || !result.IsNil() {
				return result, err
			}
		}
		x, err := object.ToFloat(t, v)
		if err != nil {
			return object.Nil, err
		}
		return object.FloatToInt(round(x))
	})
}

var nameTrunc = object.Intern("__trunc__")

func trunc(t *object.Thread, v object.Value) (object.Value, error) {
	result, err := object.CallSpecial(t, v, nameTrunc)
	if err == nil && result.IsNil() {
		err = object.TypeError.Errorf("type %s doesn't define __trunc__ method", v.TypeName())
	}
	return result, err
}

func remainder(name string, f func(x, y float64) float64) object.Member {
	return bind.F2(name+"(x, y, /)", func(_ *object.Thread, x, y float64) (object.Value, error) {
		r := f(x, y)
		if math.IsNaN(r) && !math.IsNaN(x) && !math.IsNaN(y) {
			return object.Nil, domainError()
		}
		return object.Float(r), nil
	})
}

func fma(_ *object.Thread, x, y, z float64) (object.Value, error) {
	r := math.FMA(x, y, z)
	switch {
	case math.IsNaN(r) && !math.IsNaN(x) && !math.IsNaN(y) && !math.IsNaN(z):
		return object.Nil, object.ValueError.Errorf("invalid operation in fma")
	case math.IsInf(r, 0) && arith.IsFinite(x) && arith.IsFinite(y) && arith.IsFinite(z):
		return object.Nil, object.OverflowError.Errorf("overflow in fma")
	}
	return object.Float(r), nil
}

func frexp(_ *object.Thread, x float64) (object.Value, error) {
	fraction, exponent := math.Frexp(x)
	return object.NewTuple(object.Float(fraction), object.Int(exponent)).Value(), nil
}

func ldexp(t *object.Thread, x float64, i object.Value) (object.Value, error) {
	if !object.IsInt(i) {
		return object.Nil, object.TypeError.Errorf("Expected an int as second argument to ldexp.")
	}
	exponent, err := object.Size(t, i, nil)
	r := math.Ldexp(x, min(max(exponent, math.MinInt32), math.MaxInt32))
	if math.IsInf(r, 0) && arith.IsFinite(x) {
		return object.Nil, rangeError()
	}
	return object.Float(r), err
}

func modf(_ *object.Thread, x float64) (object.Value, error) {
	whole, fraction := math.Modf(x)
	if math.IsInf(x, 0) {
		fraction = math.Copysign(0, x)
	}
	return object.NewTuple(object.Float(fraction), object.Float(whole)).Value(), nil
}

func nextAfter(t *object.Thread, x, y float64, stepsValue object.Value) (object.Value, error) {
	steps := uint64(1)
	if !stepsValue.IsNone() {
		n, err := object.Index(t, stepsValue)
		if err != nil {
			return object.Nil, err
		}
		if object.Sign(n) < 0 {
			return object.Nil, object.ValueError.Errorf("steps must be a non-negative integer")
		}
		if steps = math.MaxUint64; object.BigOf(n).IsUint64() {
			steps = object.BigOf(n).Uint64()
		}
	}
	return object.Float(stepToward(x, y, steps)), nil
}

// stepToward relies on the floats of one sign being in the order of their bits.
func stepToward(x, y float64, steps uint64) float64 {
	from, to := math.Float64bits(math.Abs(x)), math.Float64bits(math.Abs(y))
	switch crossesZero := math.Signbit(x) != math.Signbit(y); {
	case steps == 0 || math.IsNaN(x):
		return x
	case math.IsNaN(y), crossesZero && steps > from+to, !crossesZero && steps >= max(from, to)-min(from, to):
		return y
	case crossesZero && steps > from:
		return math.Copysign(math.Float64frombits(steps-from), y)
	case crossesZero || to < from:
		return math.Copysign(math.Float64frombits(from-steps), x)
	}
	return math.Copysign(math.Float64frombits(from+steps), x)
}

func ulp(_ *object.Thread, x float64) (object.Value, error) {
	switch x = math.Abs(x); {
	case !arith.IsFinite(x):
		return object.Float(x), nil
	case x == math.MaxFloat64:
		return object.Float(x - math.Nextafter(x, 0)), nil
	}
	return object.Float(math.Nextafter(x, math.Inf(1)) - x), nil
}
