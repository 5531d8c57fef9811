package decimal

import "math/big"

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

// Subtract is x - y.
func (c *Context) Subtract(x, y Number) (Number, Status) { return c.Add(x, y.negated()) }

// Add is x + y.
func (c *Context) Add(x, y Number) (Number, Status) {
	switch {
	case x.Form|y.Form == Finite:
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Form == y.Form && x.Negative != y.Negative:
		return NaN, InvalidOperation
	case x.Form == Infinite:
		return x, 0
	default:
		return y, 0
	}
	if x.Exponent < y.Exponent {
		x, y = y, x
	}
	gap := x.Exponent - y.Exponent
	if gap > wordDigits || gap > 0 && !x.coefficient.isWord() {
		digits := x.coefficient.digits()
		y = c.bringNear(x, digits, y)
		gap = x.Exponent - y.Exponent
		if x.coefficient.large == nil && y.coefficient.large == nil && digits+gap > smallDigits && digits+gap <= wideDigits && c.Precision <= widePrecision && !x.IsZero() {
			return c.addWide(widen(x.coefficient, digits, gap), x.Negative, y)
		}
	}
	a, b := x.coefficient.shiftLeft(gap), y.coefficient
	if x.Negative == y.Negative {
		y.coefficient = a.add(b)
	} else if order := a.compare(b); order > 0 {
		y.coefficient, y.Negative = a.sub(b), x.Negative
	} else if y.coefficient = b.sub(a); order == 0 {
		y.Negative = c.Rounding == Floor
	}
	return c.Round(y)
}

// bringNear replaces a y that lies wholly below what the sum keeps by one that has the same effect.
func (c *Context) bringNear(x Number, digits int, y Number) Number {
	edge := x.Exponent - 1 + min(0, digits-c.Precision-1)
	if !x.IsZero() && y.Adjusted() < edge {
		if y.Exponent = edge; !y.IsZero() {
			y.coefficient = word(1)
		}
	}
	return y
}

// addWide adds to y a coefficient that has its exponent.
func (c *Context) addWide(a wide, negative bool, y Number) (Number, Status) {
	b := wide{w0: y.coefficient.lo, w1: y.coefficient.hi}
	sum, borrow := a.sub(b)
	switch {
	case negative == y.Negative:
		sum = a.add(b)
	case borrow != 0:
		sum, _ = b.sub(a)
	case sum == wide{}:
		y.Negative = c.Rounding == Floor
	default:
		y.Negative = negative
	}
	return c.roundWide(sum, y.Exponent, y.Negative)
}

func (c *Context) roundWide(w wide, exponent int, negative bool) (Number, Status) {
	coefficient, dropped := w.narrow()
	return c.Round(Number{coefficient: coefficient, Exponent: exponent + dropped, Negative: negative})
}

// Multiply is x * y.
func (c *Context) Multiply(x, y Number) (Number, Status) {
	negative := x.Negative != y.Negative
	switch {
	case x.Form|y.Form == Finite:
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() || y.IsZero():
		return NaN, InvalidOperation
	default:
		return infinity(negative), 0
	}
	a, b := x.coefficient, y.coefficient
	if a.hi|b.hi != 0 && a.large == nil && b.large == nil && c.Precision <= widePrecision {
		return c.roundWide(wideProduct(a, b), x.Exponent+y.Exponent, negative)
	}
	return c.Round(Number{coefficient: a.mul(b), Exponent: x.Exponent + y.Exponent, Negative: negative})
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

// divideSpecial gives the quotient unless both operands are finite and y is not zero.
func (c *Context) divideSpecial(x, y Number) (_ Number, _ Status, special bool) {
	negative := x.Negative != y.Negative
	switch {
	case x.Form|y.Form == Finite && !y.coefficient.isZero():
		return NaN, 0, false
	case x.IsNaN() || y.IsNaN():
		result, status := c.propagate(x, y)
		return result, status, true
	case x.Form == Infinite && y.Form == Infinite:
		return NaN, InvalidOperation, true
	case x.Form == Infinite:
		return infinity(negative), 0, true
	case y.Form == Infinite:
		return Number{Negative: negative}, 0, true
	case x.IsZero():
		return NaN, DivisionUndefined, true
	}
	return infinity(negative), DivisionByZero, true
}

// Divide is x / y.
func (c *Context) Divide(x, y Number) (Number, Status) {
	if result, status, special := c.divideSpecial(x, y); special {
		if result.Form == Finite {
			result.Exponent, status = c.Etiny(), Clamped
		}
		return result, status
	}
	a, b := x.coefficient, y.coefficient
	result := Number{Exponent: x.Exponent - y.Exponent, Negative: x.Negative != y.Negative}
	if a.isZero() {
		return c.Round(result)
	}
	digitsA, digitsB := a.digits(), b.digits()
	zeros := max(0, c.Precision+1+digitsB-digitsA)
	var remainder natural
	if a.large == nil && b.large == nil && c.Precision <= widePrecision {
		result.coefficient, remainder = widen(a, digitsA, zeros).divMod(b)
	} else {
		// A quotient that ends at all does so within four digits for each of the divisor's.
		if enough := 4 * digitsB; enough < zeros/4 {
			if _, remainder = a.shiftLeft(enough).divMod(b); remainder.isZero() {
				zeros = enough
			}
		}
		result.coefficient, remainder = a.shiftLeft(zeros).divMod(b)
	}
	return c.Round(result.settled(zeros, remainder.isZero()))
}

// settled finishes a result that has the ideal exponent, and a coefficient with extra digits.
func (x Number) settled(extra int, exact bool) Number {
	ideal := x.Exponent
	if x.Exponent -= extra; exact {
		return x.trimmed(ideal)
	}
	x.coefficient = x.coefficient.sticky(true)
	return x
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
	if result, status, special := c.divideSpecial(x, y); special {
		return result, status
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
	var exact bool
	if root.coefficient, exact = square.sqrt(); exact || extra == 0 {
		extra = 0
	} else {
		root.coefficient = naturalOf(new(big.Int).Sqrt(square.shiftLeft(2 * extra).big()))
	}
	return c.with(HalfEven).Round(root.settled(extra, exact))
}

func (n natural) sqrt() (root natural, exact bool) {
	root = naturalOf(new(big.Int).Sqrt(n.big()))
	return root, root.mul(root).compare(n) == 0
}
