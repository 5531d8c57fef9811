package libm

import "math"

// The complex functions follow W. Kahan, "Branch Cuts for Complex Elementary
// Functions" (1987), with the special values of C's Annex G.

const (
	// Above large, intermediate results could overflow and asymptotes are exact.
	large = math.MaxFloat64 / 4
	// Above expLarge, e**x may overflow where its product with a cosine doesn't.
	expLarge = 708.4
)

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func isLarge(x, y float64) bool { return math.Abs(x) > large || math.Abs(y) > large }

// logLarge is log(|z|) + log(2)*doublings, for a z whose modulus may overflow.
func logLarge(x, y, doublings float64) float64 {
	return Log(Norm(x/2, y/2)) + math.Ln2*(1+doublings)
}

// times is a * b, except that a zero b outranks an infinity or a NaN.
func times(a, b float64) float64 {
	if b == 0 && !isFinite(a) {
		if a < 0 {
			return -b
		}
		return b
	}
	return a * b
}

// Rect is the complex number with the given modulus and angle.
func Rect(r, angle float64) complex128 {
	switch {
	case math.IsNaN(r) && angle == 0:
		return complex(r, 0)
	case isFinite(angle):
		return complex(r*Cos(angle), times(r, Sin(angle)))
	case r == 0:
		return 0
	case math.IsInf(r, 0):
		return complex(math.Inf(1), math.NaN())
	}
	return complex(math.NaN(), math.NaN())
}

// CSqrt is the principal square root.
func CSqrt(z complex128) complex128 {
	x, y := real(z), imag(z)
	a, b := math.Abs(x), math.Abs(y)
	var major float64
	switch {
	case math.IsInf(y, 0):
		return complex(b, y)
	case z == 0:
		return complex(0, y)
	case a < 0x1p-1022 && b < 0x1p-1022:
		major = math.Sqrt(a*0x1p53+Norm(a*0x1p53, b*0x1p53)) * 0x1p-27
	default:
		major = 2 * math.Sqrt(a/8+Norm(a/8, b/8))
	}
	minor := b / (2 * major)
	if x >= 0 {
		return complex(major, math.Copysign(minor, y))
	}
	if math.IsNaN(y) {
		return complex(minor, major)
	}
	return complex(minor, math.Copysign(major, y))
}

// CExp is e**z.
func CExp(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case !isFinite(y) && !math.IsInf(x, 0):
		return complex(math.NaN(), math.NaN())
	case math.IsNaN(x) && y == 0:
		return z
	case x > expLarge:
		w := Rect(Exp(x-1), y)
		return complex(real(w)*math.E, imag(w)*math.E)
	}
	return Rect(Exp(x), y)
}

// CLog is the principal logarithm.
func CLog(z complex128) complex128 {
	x, y := real(z), imag(z)
	a, b := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	var log float64
	switch modulus := Norm(x, y); {
	case isLarge(x, y):
		log = logLarge(x, y, 0)
	case a < 0x1p-1022:
		log = Log(Norm(a*0x1p53, b*0x1p53)) - 53*math.Ln2
	case modulus >= 0.71 && modulus <= 1.73:
		log = math.Log1p(float64((a-1)*(a+1))+float64(b*b)) / 2
	default:
		log = Log(modulus)
	}
	return complex(log, Atan2(y, x))
}

// hyperbolic is f(x)*cos(y) + g(x)*sin(y)*i, where f and g are cosh and sinh in either order.
func hyperbolic(z complex128, f, g func(float64) float64) complex128 {
	x, y := real(z), imag(z)
	if !isFinite(y) {
		re, im := math.NaN(), math.NaN()
		switch {
		case math.IsInf(x, 0):
			re = math.Inf(1)
		case f(x) == 0:
			re = 0
		case g(x) == 0:
			im = 0
		}
		return complex(re, im)
	}
	scale := 1.0
	if math.IsNaN(x) {
		y = math.Abs(y)
	} else if math.Abs(x) > expLarge {
		x, scale = x-math.Copysign(1, x), math.E
	}
	return complex(f(x)*Cos(y)*scale, times(g(x), Sin(y))*scale)
}

// CCosh is the hyperbolic cosine.
func CCosh(z complex128) complex128 { return hyperbolic(z, Cosh, Sinh) }

// CSinh is the hyperbolic sine.
func CSinh(z complex128) complex128 {
	if math.IsNaN(real(z)) && imag(z) == 0 {
		return z
	}
	return hyperbolic(z, Sinh, Cosh)
}

// CTanh is the hyperbolic tangent.
func CTanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case math.IsInf(x, 0) && !isFinite(y):
		return complex(math.Copysign(1, x), 0)
	case math.IsNaN(x) && y == 0:
		return z
	case x == 0 && !isFinite(y):
		return complex(x, math.NaN())
	case math.Abs(x) > expLarge && isFinite(y):
		return complex(math.Copysign(1, x), 4*Sin(y)*Cos(y)*Exp(-2*math.Abs(x)))
	}
	tanh, tan, sech := Tanh(x), Tan(y), 1/Cosh(x)
	scale := 1 + float64(tanh*tan*(tanh*tan))
	return complex(tanh*(1+float64(tan*tan))/scale, tan/scale*sech*sech)
}

// cross is a*b - c*d, each product rounded.
func cross(a, b, c, d float64) float64 { return float64(a*b) - float64(c*d) }

// CAcos is the principal arc cosine.
func CAcos(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case math.IsNaN(y) && x == 0:
		return complex(math.Pi/2, y)
	case math.IsNaN(y) && math.IsInf(x, 0):
		return complex(y, math.Inf(1))
	case isLarge(x, y):
		return complex(Atan2(math.Abs(y), x), math.Copysign(logLarge(x, y, 1), -y))
	}
	s, t := CSqrt(complex(1-x, -y)), CSqrt(complex(1+x, y))
	return complex(2*Atan2(real(s), real(t)), math.Asinh(cross(real(t), imag(s), imag(t), real(s))))
}

// CAcosh is the principal inverse hyperbolic cosine.
func CAcosh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case math.IsNaN(y) && x == 0:
		return complex(y, math.Pi/2)
	case isLarge(x, y):
		return complex(logLarge(x, y, 1), Atan2(y, x))
	}
	s, t := CSqrt(complex(x-1, y)), CSqrt(complex(x+1, y))
	return complex(math.Asinh(cross(real(s), real(t), -imag(s), imag(t))), 2*Atan2(imag(s), real(t)))
}

// CAsinh is the principal inverse hyperbolic sine.
func CAsinh(z complex128) complex128 {
	x, y := real(z), imag(z)
	switch {
	case math.IsNaN(x) && y == 0:
		return z
	case math.IsNaN(x) && math.IsInf(y, 0):
		return complex(math.Inf(1), x)
	case isLarge(x, y):
		return complex(math.Copysign(logLarge(x, y, 1), x), Atan2(y, math.Abs(x)))
	}
	s, t := CSqrt(complex(1+y, -x)), CSqrt(complex(1-y, x))
	return complex(math.Asinh(cross(real(s), imag(t), real(t), imag(s))), Atan2(y, cross(real(s), real(t), imag(s), imag(t))))
}

// CAtanh is the principal inverse hyperbolic tangent.
func CAtanh(z complex128) complex128 {
	x, y := real(z), imag(z)
	b := math.Abs(y)
	switch {
	case x < 0:
		return -CAtanh(-z)
	case math.IsNaN(y) && (x == 0 || math.IsInf(x, 0)):
		return complex(math.Copysign(0, x), y)
	case math.IsInf(y, 0) && math.IsNaN(x), math.IsInf(x, 0):
		return complex(0, math.Copysign(math.Pi/2, y))
	case math.IsNaN(x) || math.IsNaN(y):
		return complex(math.NaN(), math.NaN())
	case x > 0x1p511 || b > 0x1p511:
		half := Norm(x/2, y/2)
		return complex(x/4/half/half, math.Copysign(math.Pi/2, y))
	case x == 1 && y == 0:
		return complex(math.Inf(1), y)
	case x == 1 && b < 0x1p-511:
		return complex(-Log(math.Sqrt(b)/math.Sqrt(Norm(b, 2))), math.Copysign(Atan2(2, -b)/2, y))
	}
	return complex(math.Log1p(4*x/cross(1-x, 1-x, -b, b))/4, -Atan2(-2*y, cross(1-x, 1+x, b, b))/2)
}

func timesI(z complex128) complex128 { return complex(-imag(z), real(z)) }
func overI(z complex128) complex128  { return complex(imag(z), -real(z)) }

// CCos is the cosine.
func CCos(z complex128) complex128 { return CCosh(timesI(z)) }

// CSin is the sine.
func CSin(z complex128) complex128 { return overI(CSinh(timesI(z))) }

// CTan is the tangent.
func CTan(z complex128) complex128 { return overI(CTanh(timesI(z))) }

// CAsin is the principal arc sine.
func CAsin(z complex128) complex128 { return overI(CAsinh(timesI(z))) }

// CAtan is the principal arc tangent.
func CAtan(z complex128) complex128 { return overI(CAtanh(timesI(z))) }
