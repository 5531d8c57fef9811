// Package cmath implements the cmath module.
package cmath

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/libm"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("cmath", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			function("sqrt", libm.CSqrt, rangeError), function("exp", libm.CExp, rangeError),
			function("cos", libm.CCos, rangeError), function("acos", libm.CAcos, rangeError),
			function("sin", libm.CSin, rangeError), function("asin", libm.CAsin, rangeError),
			function("tan", libm.CTan, rangeError), function("atan", libm.CAtan, domainError),
			function("cosh", libm.CCosh, rangeError), function("acosh", libm.CAcosh, rangeError),
			function("sinh", libm.CSinh, rangeError), function("asinh", libm.CAsinh, rangeError),
			function("tanh", libm.CTanh, rangeError), function("atanh", libm.CAtanh, domainError),
			function("log10", log10, domainError),
			bind.F2("log(z, base=?, /)", log),
			bind.F1("phase(z, /)", phase),
			bind.F1("polar(z, /)", polar),
			bind.F2("rect(r, phi, /)", rect),
			predicate("isfinite", isFinite), predicate("isinf", arith.HasInf), predicate("isnan", hasNaN),
			bind.F4("isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0)", func(_ *object.Thread, a, b number, relative, absolute float64) (object.Value, error) {
				return object.IsClose(complex128(a), complex128(b), relative, absolute)
			}),
			bind.Const("pi", math.Pi), bind.Const("e", math.E), bind.Const("tau", 2*math.Pi),
			bind.Const("inf", math.Inf(1)), bind.Const("infj", object.NewComplex(complex(0, math.Inf(1)))),
			bind.Const("nan", arith.NaN()), bind.Const("nanj", object.NewComplex(complex(0, arith.NaN()))),
		)
		return nil
	})
}

// number is a parameter that takes any number.
type number complex128

// FromValue converts an argument.
func (n *number) FromValue(t *object.Thread, v object.Value, _ string) error {
	z, err := object.ToComplex(t, v)
	*n = number(z)
	return err
}

func domainError() error { return object.ValueError.Errorf("math domain error") }

func rangeError() error { return object.OverflowError.Errorf("math range error") }

func hasNaN(z complex128) bool { return math.IsNaN(real(z)) || math.IsNaN(imag(z)) }

func isFinite(z complex128) bool { return arith.IsFinite(real(z)) && arith.IsFinite(imag(z)) }

// checked returns the result w for the argument z, unless it has a new NaN or
// infinity. infinite makes the error for the latter.
func checked(z, w complex128, infinite func() error) (object.Value, error) {
	switch {
	case hasNaN(w) && !hasNaN(z):
		return object.Nil, domainError()
	case arith.HasInf(w) && isFinite(z):
		return object.Nil, infinite()
	}
	return object.NewComplex(w), nil
}

func function(name string, f func(complex128) complex128, infinite func() error) object.Member {
	return bind.F1(name+"(z, /)", func(_ *object.Thread, z number) (object.Value, error) {
		return checked(complex128(z), f(complex128(z)), infinite)
	})
}

func predicate(name string, test func(complex128) bool) object.Member {
	return bind.F1(name+"(z, /)", func(_ *object.Thread, z number) (object.Value, error) { return object.Bool(test(complex128(z))), nil })
}

func log10(z complex128) complex128 {
	w := libm.CLog(z)
	return complex(real(w)/math.Ln10, imag(w)/math.Ln10)
}

func log(t *object.Thread, z number, baseValue object.Value) (object.Value, error) {
	w := libm.CLog(complex128(z))
	if baseValue.IsNil() {
		return checked(complex128(z), w, domainError)
	}
	base, err := object.ToComplex(t, baseValue)
	if err != nil {
		return object.Nil, err
	}
	if base == 0 || base == 1 {
		return object.Nil, domainError()
	}
	return object.NewComplex(w / libm.CLog(base)), nil
}

func phase(_ *object.Thread, z number) (object.Value, error) {
	return object.Float(libm.Atan2(imag(z), real(z))), nil
}

func polar(_ *object.Thread, z number) (object.Value, error) {
	modulus := libm.Norm(real(z), imag(z))
	if math.IsInf(modulus, 0) && isFinite(complex128(z)) {
		return object.Nil, rangeError()
	}
	return object.NewTuple(object.Float(modulus), object.Float(libm.Atan2(imag(z), real(z)))).Value(), nil
}

func rect(_ *object.Thread, r, phi float64) (object.Value, error) {
	return checked(complex(r, phi), libm.Rect(r, phi), rangeError)
}
