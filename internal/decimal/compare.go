package decimal

import (
	"cmp"
	"math"
	"math/bits"
)

func (x *Number) sign() int {
	if x.IsZero() {
		return 0
	} else if x.Negative {
		return -1
	}
	return 1
}

// Compare orders two numbers that are not NaNs by value.
func Compare(x, y *Number) int {
	if x.Exponent == y.Exponent && x.Form|y.Form == Finite && !x.Negative && !y.Negative && x.coefficient.isWord() && y.coefficient.isWord() {
		return cmp.Compare(x.coefficient.lo, y.coefficient.lo)
	}
	sign := x.sign()
	if order := cmp.Compare(sign, y.sign()); order != 0 || sign == 0 {
		return order
	} else if x.Form|y.Form != Finite {
		return sign * cmp.Compare(x.Form, y.Form)
	}
	a, b := x.coefficient, y.coefficient
	if gap := x.Exponent - y.Exponent; gap != 0 {
		if order := cmp.Compare(x.Adjusted(), y.Adjusted()); order != 0 {
			return sign * order
		}
		a, b = a.shiftLeft(max(gap, 0)), b.shiftLeft(max(-gap, 0))
	}
	return sign * a.compare(b)
}

func compareMagnitudes(x, y Number) int {
	x.Negative, y.Negative = false, false
	return Compare(&x, &y)
}

// CompareRatio orders x, which is no NaN, and a fraction with a positive denominator.
func CompareRatio(x, numerator, denominator Number) int {
	x.coefficient = x.coefficient.mul(denominator.coefficient)
	return Compare(&x, &numerator)
}

// CompareTotal orders all representations.
func CompareTotal(x, y Number) (order int) {
	switch {
	case x.Negative != y.Negative:
		order = 1
	case x.Form != y.Form:
		order = cmp.Compare(x.Form, y.Form)
	case x.Form != Finite:
		order = x.coefficient.compare(y.coefficient)
	default:
		order = cmp.Or(compareMagnitudes(x, y), cmp.Compare(x.Exponent, y.Exponent))
	}
	if x.Negative {
		return -order
	}
	return order
}

// Compare returns -1, 0, 1 or a NaN.
func (c *Context) Compare(x, y Number) (Number, Status) {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	return FromInt(Compare(&x, &y)), 0
}

// CompareSignal is Compare, for which every NaN signals.
func (c *Context) CompareSignal(x, y Number) (Number, Status) {
	order, _ := c.Compare(x, y)
	if order.IsNaN() {
		return order, InvalidOperation
	}
	return order, 0
}

// Max is the greater operand, or the one that is no quiet NaN.
func (c *Context) Max(x, y Number) (Number, Status) { return c.choose(x, y, 1, false) }

// Min is the lesser operand, or the one that is no quiet NaN.
func (c *Context) Min(x, y Number) (Number, Status) { return c.choose(x, y, -1, false) }

// MaxMagnitude is Max, without regard to signs unless there is a tie.
func (c *Context) MaxMagnitude(x, y Number) (Number, Status) { return c.choose(x, y, 1, true) }

// MinMagnitude is Min, without regard to signs unless there is a tie.
func (c *Context) MinMagnitude(x, y Number) (Number, Status) { return c.choose(x, y, -1, true) }

func (c *Context) choose(x, y Number, wanted int, byMagnitude bool) (Number, Status) {
	switch {
	case x.Form == QuietNaN && !y.IsNaN():
		return c.Round(y)
	case y.Form == QuietNaN && !x.IsNaN():
		return c.Round(x)
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	}
	order := 0
	if byMagnitude {
		order = compareMagnitudes(x, y)
	}
	if cmp.Or(order, CompareTotal(x, y)) == wanted {
		return c.Round(x)
	}
	return c.Round(y)
}

// Billionths returns x times 10**9, if that is an int64.
func (x *Number) Billionths() (n int64, ok bool) {
	zeros := x.Exponent + 9
	if x.Form != Finite || !x.coefficient.isWord() || uint(zeros) > wordDigits {
		return 0, false
	}
	hi, lo := bits.Mul64(x.coefficient.lo, smallPowers[zeros].lo)
	if n = int64(lo); x.Negative {
		n = -n
	}
	return n, hi == 0 && lo <= math.MaxInt64
}
