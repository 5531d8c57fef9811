package decimal

import (
	"math"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/longmath"
)

// Plus is 0 + x.
func (c *Context) Plus(x Number) (Number, Status) {
	if x.IsNaN() {
		return c.propagate(x)
	} else if x.IsZero() && c.Rounding != Floor {
		x.Negative = false
	}
	return c.Round(x)
}

// Minus is 0 - x.
func (c *Context) Minus(x Number) (Number, Status) { return c.Plus(x.negated()) }

// Abs is Plus or Minus.
func (c *Context) Abs(x Number) (Number, Status) { return c.Plus(x.WithSign(x.Negative && x.IsNaN())) }

func (x Number) negated() Number { return x.WithSign(x.Negative == x.IsNaN()) }

// Add is x + y.
func (c *Context) Add(x, y Number) (z Number, status Status) {
	status = c.SetSum(&z, &x, &y, false)
	return z, status
}

// Subtract is x - y.
func (c *Context) Subtract(x, y Number) (Number, Status) { return c.Add(x, y.negated()) }

// SetSum makes z the sum of x and y, or their difference.
func (c *Context) SetSum(z, x, y *Number, subtract bool) (status Status) {
	if x.Form|y.Form != Finite {
		*z, status = c.addSpecial(*x, y.WithSign(y.Negative != (subtract && !y.IsNaN())))
		return status
	}
	negativeA, negativeB := x.Negative, y.Negative != subtract
	if x.Exponent < y.Exponent {
		x, y, negativeA, negativeB = y, x, negativeB, negativeA
	}
	a, b, exponent := x.coefficient, y.coefficient, y.Exponent
	if gap := x.Exponent - exponent; gap <= wordDigits && a.isWord() && b.isWord() {
		a.hi, a.lo = bits.Mul64(a.lo, smallPowers[gap].lo)
	} else if exponent != x.Exponent && !a.isZero() {
		digits := a.digits()
		// A y that lies wholly below what the sum keeps has the same effect as any other such.
		if edge := x.Exponent - 1 + min(0, digits-c.Precision-1); exponent < edge && y.Adjusted() < edge {
			if exponent = edge; !b.isZero() {
				b = word(1)
			}
		}
		gap := x.Exponent - exponent
		if digits+gap > smallDigits && digits+gap <= wideDigits && c.isWide(a, b) {
			if w := widen(a, digits, gap); !w.isSmall() {
				return c.setRoundedWide(z, w.addSigned(b, negativeA != negativeB), exponent, negativeA)
			}
		}
		a = a.shiftLeft(gap)
	}
	if negativeA == negativeB {
		return c.setRounded(z, a.add(b), exponent, negativeA)
	}
	switch a.compare(b) {
	case 1:
		return c.setRounded(z, a.sub(b), exponent, negativeA)
	case -1:
		return c.setRounded(z, b.sub(a), exponent, negativeB)
	}
	return c.setRounded(z, natural{}, exponent, c.Rounding == Floor)
}

func (c *Context) addSpecial(x, y Number) (Number, Status) {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Form == y.Form && x.Negative != y.Negative:
		return NaN, InvalidOperation
	case x.Form == Infinite:
		return x, 0
	}
	return y, 0
}

// isWide reports whether 256 bits are enough for arithmetic on a and b.
func (c *Context) isWide(a, b natural) bool {
	return a.large == nil && b.large == nil && c.Precision <= widePrecision
}

func (c *Context) setRoundedWide(z *Number, w wide, exponent int, negative bool) Status {
	n, dropped := w.narrow()
	return c.setRounded(z, n, exponent+dropped, negative)
}

// Multiply is x * y.
func (c *Context) Multiply(x, y Number) (z Number, status Status) {
	status = c.SetProduct(&z, &x, &y)
	return z, status
}

// SetProduct makes z the product of x and y.
func (c *Context) SetProduct(z, x, y *Number) (status Status) {
	negative := x.Negative != y.Negative
	switch a, b := x.coefficient, y.coefficient; {
	case x.Form|y.Form == Finite && a.hi|b.hi != 0 && c.isWide(a, b):
		return c.setRoundedWide(z, wideProduct(a, b), x.Exponent+y.Exponent, negative)
	case x.Form|y.Form == Finite:
		return c.setRounded(z, a.mul(b), x.Exponent+y.Exponent, negative)
	case x.IsNaN() || y.IsNaN():
		*z, status = c.propagate(*x, *y)
	case x.IsZero() || y.IsZero():
		*z, status = NaN, InvalidOperation
	default:
		*z = infinity(negative)
	}
	return status
}

// FMA is x * y + z, rounded once.
func (c *Context) FMA(x, y, z Number) (Number, Status) {
	product, status := unbounded(MaxPrecision).Multiply(x, y)
	if status&Invalid != 0 {
		product, _ = c.Round(product)
		return product, status
	}
	return c.Add(product, z)
}

func isDivisible(x, y *Number) bool { return x.Form|y.Form == Finite && !y.coefficient.isZero() }

// divideSpecial gives the quotient of operands that are not divisible.
func (c *Context) divideSpecial(x, y Number) (Number, Status) {
	negative := x.Negative != y.Negative
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Form == Infinite && y.Form == Infinite:
		return NaN, InvalidOperation
	case x.Form == Infinite:
		return infinity(negative), 0
	case y.Form == Infinite:
		return Number{Negative: negative}, 0
	case x.IsZero():
		return NaN, DivisionUndefined
	}
	return infinity(negative), DivisionByZero
}

// Divide is x / y.
func (c *Context) Divide(x, y Number) (z Number, status Status) {
	status = c.SetQuotient(&z, &x, &y)
	return z, status
}

// SetQuotient makes z the quotient of x and y.
func (c *Context) SetQuotient(z, x, y *Number) (status Status) {
	if !isDivisible(x, y) {
		if *z, status = c.divideSpecial(*x, *y); z.Form == Finite {
			z.Exponent, status = c.Etiny(), Clamped
		}
		return status
	}
	a, b, ideal, negative := x.coefficient, y.coefficient, x.Exponent-y.Exponent, x.Negative != y.Negative
	if a.isZero() {
		return c.setRounded(z, a, ideal, negative)
	}
	digitsA, digitsB := a.digits(), b.digits()
	zeros := max(0, c.Precision+1+digitsB-digitsA)
	var quotient, remainder natural
	if c.isWide(a, b) {
		quotient, remainder = widen(a, digitsA, zeros).divMod(b)
	} else {
		// A quotient that ends at all does so within four digits for each of the divisor's.
		if enough := 4 * digitsB; enough < zeros/4 {
			if _, remainder = a.shiftLeft(enough).divMod(b); remainder.isZero() {
				zeros = enough
			}
		}
		quotient, remainder = a.shiftLeft(zeros).divMod(b)
	}
	if !remainder.isZero() {
		return c.setRounded(z, quotient.sticky(true), ideal-zeros, negative)
	}
	quotient, removed := quotient.trim(zeros)
	return c.setRounded(z, quotient, ideal-zeros+removed, negative)
}

// divideWhole divides finite numbers, and rounds neither result.
func (c *Context) divideWhole(x, y Number) (quotient, remainder Number, possible bool) {
	quotient.Negative = x.Negative != y.Negative
	remainder = Number{Exponent: min(x.Exponent, y.Exponent), Negative: x.Negative}
	size := x.Adjusted() - y.Adjusted()
	if size > c.Precision && !x.IsZero() {
		return NaN, NaN, false
	}
	remainder.coefficient = x.coefficient.shiftLeft(x.Exponent - remainder.Exponent)
	if size >= 0 && !x.IsZero() {
		quotient.coefficient, remainder.coefficient = remainder.coefficient.divMod(y.coefficient.shiftLeft(y.Exponent - remainder.Exponent))
	}
	return quotient, remainder, quotient.coefficient.digits() <= c.Precision
}

// DivideInt is the whole part of x / y.
func (c *Context) DivideInt(x, y Number) (Number, Status) {
	if !isDivisible(&x, &y) {
		return c.divideSpecial(x, y)
	}
	quotient, _, possible := c.divideWhole(x, y)
	if !possible {
		return NaN, DivisionImpossible
	}
	return c.Round(quotient)
}

// Remainder is what DivideInt leaves.
func (c *Context) Remainder(x, y Number) (Number, Status) { return c.remainder(x, y, false) }

// RemainderNear is x less the nearest multiple of y.
func (c *Context) RemainderNear(x, y Number) (Number, Status) { return c.remainder(x, y, true) }

func (c *Context) remainder(x, y Number, nearest bool) (Number, Status) {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() && y.IsZero():
		return NaN, DivisionUndefined
	case x.Form == Infinite || y.IsZero():
		return NaN, InvalidOperation
	case y.Form == Infinite:
		return c.Round(x)
	}
	quotient, remainder, possible := c.divideWhole(x, y)
	if possible && nearest && !remainder.IsZero() && remainder.Adjusted() >= y.Adjusted()-1 {
		rest := y.coefficient.shiftLeft(y.Exponent - remainder.Exponent).sub(remainder.coefficient)
		if order := remainder.coefficient.compare(rest); order > 0 || order == 0 && quotient.coefficient.isOdd() {
			remainder.coefficient, remainder.Negative = rest, !remainder.Negative
			possible = quotient.coefficient.add(word(1)).digits() <= c.Precision
		}
	}
	if !possible {
		return NaN, DivisionImpossible
	}
	return c.Round(remainder)
}

// Sqrt is the square root, rounded half to even.
func (c *Context) Sqrt(x Number) (Number, Status) {
	root := Number{Exponent: x.Exponent >> 1, Negative: x.Negative}
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.IsZero():
		return c.Round(root)
	case x.Negative:
		return NaN, InvalidOperation
	case x.Form == Infinite:
		return x, 0
	}
	square := x.coefficient.shiftLeft(x.Exponent & 1)
	extra := max(0, c.Precision+1-(square.digits()+1)/2)
	whole, exact := square.sqrt(0)
	if !exact && extra > 0 {
		whole, _ = square.sqrt(extra)
		root.Exponent -= extra
	}
	root.coefficient = whole.sticky(!exact)
	return c.with(HalfEven).Round(root)
}

// sqrt returns the whole part of the root, with so many more digits.
func (n natural) sqrt(extra int) (root natural, exact bool) {
	digits := n.digits()
	if n.large != nil || digits+2*extra > wideDigits-2 {
		n = n.shiftLeft(2 * extra)
		root = naturalOf(new(longmath.Job).Sqrt(n.big()))
		return root, root.mul(root).compare(n) == 0
	}
	// Newton's steps fall to the root from a guess just above it.
	square := widen(n, digits, 2*extra)
	guess := math.Sqrt(float64(n.hi)*(1<<64)+float64(n.lo))*math.Pow10(extra)*(1+1e-14) + 1
	high := math.Floor(guess / (1 << 64))
	for root = (natural{lo: uint64(guess - high*(1<<64)), hi: uint64(high)}); ; {
		quotient, remainder := square.divMod(root)
		if order := quotient.compare(root); order >= 0 {
			return root, order == 0 && remainder.isZero()
		}
		sum := root.add(quotient)
		root = natural{lo: sum.lo>>1 | sum.hi<<63, hi: sum.hi >> 1}
	}
}
