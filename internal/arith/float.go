package arith

import "math"

// NaN is the NaN that Python makes: unlike math.NaN(), it has no payload.
func NaN() float64 { return math.Float64frombits(0x7FF8 << 48) }

// IsFinite reports whether f is neither infinite nor a NaN.
func IsFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

// Fmod is C's fmod: the exact remainder, with the sign of a.
func Fmod(a, b float64) float64 {
	x, y := math.Abs(a), math.Abs(b)
	if x < y {
		return a
	}
	// math.Mod takes a step for each bit of the quotient. A rounded quotient
	// that is an exact integer is at most one too large, and FMA's result exact.
	if q := math.Trunc(x / y); q < exactLimit {
		r := math.FMA(-q, y, x)
		if r < 0 {
			r += y
		}
		return math.Copysign(r, a)
	}
	return math.Mod(a, b)
}

// FloatMod is a % b, which has the sign of b. The caller rules out b == 0.
func FloatMod(a, b float64) float64 {
	r := Fmod(a, b)
	switch {
	case r == 0:
		return math.Copysign(0, b)
	case (r < 0) != (b < 0):
		return r + b
	}
	return r
}

// FloatFloorDiv is a // b. The caller rules out b == 0.
func FloatFloorDiv(a, b float64) float64 {
	r := Fmod(a, b)
	q := (a - r) / b
	if r != 0 && (r < 0) != (b < 0) {
		q--
	}
	if q == 0 {
		return math.Copysign(0, a/b)
	}
	// The division is of a near multiple, so q is near the integer wanted.
	whole := math.Floor(q)
	if q-whole > 0.5 {
		whole++
	}
	return whole
}
