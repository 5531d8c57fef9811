package arith

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/libm"
)

// HasInf reports whether either part of z is infinite.
func HasInf(z complex128) bool { return math.IsInf(real(z), 0) || math.IsInf(imag(z), 0) }

func isAllNaN(z complex128) bool { return math.IsNaN(real(z)) && math.IsNaN(imag(z)) }

func product(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	return complex(float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
}

// ComplexMul is z * w. As in C's Annex G, an infinite factor gives an infinite
// product where the usual formula gives only NaNs.
func ComplexMul(z, w complex128) complex128 {
	p := product(z, w)
	if !isAllNaN(p) {
		return p
	}
	overflowed := HasInf(complex(real(z)*real(w), imag(z)*imag(w))) || HasInf(complex(real(z)*imag(w), imag(z)*real(w)))
	if !HasInf(z) && !HasInf(w) && !overflowed {
		return p
	}
	p = product(direction(z), direction(w))
	return complex(math.Inf(1)*real(p), math.Inf(1)*imag(p))
}

// direction replaces NaNs by zeros, and shrinks an infinite z to unit parts.
func direction(z complex128) complex128 {
	part := func(x float64) float64 {
		switch {
		case math.IsInf(x, 0):
			return math.Copysign(1, x)
		case math.IsNaN(x) || HasInf(z):
			return math.Copysign(0, x)
		}
		return x
	}
	return complex(part(real(z)), part(imag(z)))
}

// RealOverComplex is a / w, which differs from complex(a) / w in the signs of
// zeros. The caller rules out w == 0.
func RealOverComplex(a float64, w complex128) complex128 {
	c, d := real(w), imag(w)
	var q complex128
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		scale := c + float64(d*ratio)
		q = complex(a/scale, -a*ratio/scale)
	} else {
		ratio := c / d
		scale := float64(c*ratio) + d
		q = complex(a*ratio/scale, -a/scale)
	}
	if isAllNaN(q) && IsFinite(a) && HasInf(w) {
		unit := direction(w)
		return complex(math.Copysign(0, a*real(unit)), math.Copysign(0, -a*imag(unit)))
	}
	return q
}

// ComplexPow is z ** w. It is undefined for zero to a negative or complex power.
func ComplexPow(z, w complex128) (power complex128, defined bool) {
	const mostMultiplied = 100
	if n := real(w); imag(w) == 0 && n == math.Floor(n) && math.Abs(n) <= mostMultiplied {
		power = complexPowInt(z, int(math.Abs(n)))
		if n < 0 {
			return 1 / power, power != 0
		}
		return power, true
	}
	if z == 0 {
		return 0, imag(w) == 0 && !(real(w) < 0)
	}
	modulus, angle := libm.Norm(real(z), imag(z)), libm.Atan2(imag(z), real(z))
	length, phase := libm.Pow(modulus, real(w)), float64(angle*real(w))
	if imag(w) != 0 {
		length *= libm.Exp(-angle * imag(w))
		phase += float64(imag(w) * libm.Log(modulus))
	}
	return complex(length*libm.Cos(phase), length*libm.Sin(phase)), !math.IsInf(phase, 0)
}

func complexPowInt(z complex128, n int) complex128 {
	power := complex(1, 0)
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			power = ComplexMul(power, z)
		}
		z = ComplexMul(z, z)
	}
	return power
}
