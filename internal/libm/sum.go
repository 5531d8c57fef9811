package libm

import "math"

// ExactSum adds finite floats without rounding, as J. Shewchuk's "Adaptive
// Precision Floating-Point Arithmetic" (1997) does. Its parts grow in
// magnitude, and their bits don't overlap.
type ExactSum []float64

// Add returns the sum with x added, and whether that is still finite.
func (s ExactSum) Add(x float64) (ExactSum, bool) {
	kept := s[:0]
	for _, part := range s {
		if math.Abs(x) < math.Abs(part) {
			x, part = part, x
		}
		sum := orderedSum(x, part)
		if x = sum.hi; sum.lo != 0 {
			kept = append(kept, sum.lo)
		}
	}
	if x != 0 {
		kept = append(kept, x)
	}
	return kept, isFinite(x)
}

// Round is the sum, correctly rounded.
func (s ExactSum) Round() float64 {
	var sum wide
	for len(s) > 0 && sum.lo == 0 {
		sum, s = orderedSum(sum.hi, s[len(s)-1]), s[:len(s)-1]
	}
	// What looks like a tie is none if smaller parts lean the same way.
	if len(s) > 0 && (sum.lo < 0) == (s[len(s)-1] < 0) {
		if other := sum.hi + 2*sum.lo; other-sum.hi == 2*sum.lo {
			return other
		}
	}
	return sum.hi
}
