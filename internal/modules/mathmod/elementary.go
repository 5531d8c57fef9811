package mathmod

import (
	"cmp"
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/object"
)

const (
	finiteInput  = "a finite input"
	unitInterval = "a number in range from -1 up to 1"
	positive     = "a positive input"
)

func elementaryFunctions() []object.Member {
	return []object.Member{
		bind.F1("sqrt(x, /)", sqrt),
		function("cbrt", math.Cbrt, ""),
		function("exp", libm.Exp, ""),
		function("exp2", libm.Exp2, ""),
		function("expm1", math.Expm1, ""),
		bind.Raw("log(x, base=?, /)", log),
		bind.F1("log2(x, /)", logarithmSlot(libm.Log2)),
		bind.F1("log10(x, /)", logarithmSlot(libm.Log10)),
		function("log1p", math.Log1p, "argument value > -1"),
		bind.F2("pow(x, y, /)", pow),
		function("sin", libm.Sin, finiteInput),
		function("cos", libm.Cos, finiteInput),
		function("tan", libm.Tan, finiteInput),
		function("asin", libm.Asin, unitInterval),
		function("acos", libm.Acos, unitInterval),
		function("atan", libm.Atan, ""),
		bind.F2("atan2(y, x, /)", func(_ *object.Thread, y, x float64) (object.Value, error) { return object.Float(libm.Atan2(y, x)), nil }),
		function("sinh", libm.Sinh, ""),
		function("cosh", libm.Cosh, ""),
		function("tanh", libm.Tanh, ""),
		function("asinh", math.Asinh, ""),
		function("acosh", math.Acosh, "argument value not less than 1"),
		function("atanh", math.Atanh, "a number between -1 and 1"),
		function("erf", math.Erf, ""),
		function("erfc", math.Erfc, ""),
		gammaFunction("gamma", libm.Gamma),
		gammaFunction("lgamma", libm.Lgamma),
		bind.F1("degrees(x, /)", func(_ *object.Thread, x float64) (object.Value, error) { return object.Float(x * (180 / math.Pi)), nil }),
		bind.F1("radians(x, /)", func(_ *object.Thread, x float64) (object.Value, error) { return object.Float(x * (math.Pi / 180)), nil }),
	}
}

// function declares f. A new NaN or infinity means that the argument is not in
// the domain described or, for a function defined everywhere, an overflow.
func function(name string, f func(float64) float64, domain string) object.Member {
	return bind.F1(name+"(x, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
		x, err := object.ToFloat(t, v)
		y := f(x)
		switch {
		case err != nil || arith.IsFinite(y) || math.IsInf(y, 0) && math.IsInf(x, 0):
			return object.Float(y), err
		case math.IsNaN(x):
			return object.Float(x), nil
		case domain == "":
			return object.Nil, rangeError()
		}
		return object.Nil, expected(domain, x)
	})
}

func gammaFunction(name string, f func(float64) float64) object.Member {
	return bind.F1(name+"(x, /)", func(_ *object.Thread, x float64) (object.Value, error) {
		switch y := f(x); {
		case arith.IsFinite(y) || math.IsNaN(x) || math.IsInf(x, 0) && math.IsInf(y, 1):
			return object.Float(y), nil
		case x <= 0 && x == math.Floor(x):
			return object.Nil, expected("a noninteger or positive integer", x)
		}
		return object.Nil, rangeError()
	})
}

func sqrt(t *object.Thread, v object.Value) (object.Value, error) {
	x, err := object.ToFloat(t, v)
	if x < 0 {
		return object.Nil, cmp.Or(err, expected("a nonnegative input", x))
	}
	return object.Float(math.Sqrt(x)), err
}

// logarithm applies f to v, which may be an int too large for a float.
func logarithm(t *object.Thread, v object.Value, f func(float64) float64) (float64, error) {
	if object.IsInt(v) {
		if object.Sign(v) <= 0 {
			return 0, object.ValueError.Errorf("expected " + positive)
		}
		if x, err := object.IntToFloat(v); err == nil {
			return f(x), nil
		}
		fraction, exponent := arith.BigFrexp(object.BigOf(v))
		return f(fraction) + float64(f(2)*float64(exponent)), nil
	}
	x, err := object.ToFloat(t, v)
	if err == nil && x <= 0 {
		err = expected(positive, x)
	}
	return f(x), err
}

func logarithmSlot(f func(float64) float64) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		y, err := logarithm(t, v, f)
		return object.Float(y), err
	}
}

func log(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if err := cmp.Or(noKeywords("log", kw), object.CheckArgCount("log", len(args), 1, 2)); err != nil {
		return object.Nil, err
	}
	y, err := logarithm(t, args[0], libm.Log)
	if err != nil || len(args) == 1 {
		return object.Float(y), err
	}
	unit, err := logarithm(t, args[1], libm.Log)
	if err == nil && unit == 0 {
		err = object.DivisionByZero()
	}
	return object.Float(y / unit), err
}

func noKeywords(name string, kw *object.Tuple) error {
	if kw != nil {
		return object.TypeError.Errorf("math.%s() takes no keyword arguments", name)
	}
	return nil
}

func pow(_ *object.Thread, x, y float64) (object.Value, error) {
	switch power := libm.Pow(x, y); {
	case arith.IsFinite(power) || !arith.IsFinite(x) || !arith.IsFinite(y):
		return object.Float(power), nil
	case x == 0 || math.IsNaN(power):
		return object.Nil, domainError()
	}
	return object.Nil, rangeError()
}
