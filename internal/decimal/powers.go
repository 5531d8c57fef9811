package decimal

import (
	"math"
	"math/big"
)

// hugeSize is the decimal logarithm of a z so great that e**z is beyond every context.
const hugeSize = 18.8

// size is roughly the decimal logarithm of a finite x that is not zero.
func (x Number) size() float64 { return x.coefficient.log10() + float64(x.Exponent) }

// logSize is the size of ln(x), for a positive x that is not 1.
func (x Number) logSize() float64 {
	if size := math.Abs(x.size()); size > 1e-3 {
		return math.Log10(size * math.Ln10)
	}
	difference, _ := unbounded(wordDigits).Subtract(x, one)
	return difference.size()
}

// converge rounds an inexact result correctly. approximate returns at least
// so many digits, of which the last may be off by a few units.
func (c *Context) converge(approximate func(digits int) Number) (Number, Status) {
	const slack, enoughGuard = 9, 100
	for guard := 8; ; guard *= 4 {
		x := approximate(c.Precision + guard)
		low, high := x, x
		low.coefficient, high.coefficient = x.coefficient.sub(word(slack)).sticky(true), x.coefficient.add(word(slack)).sticky(true)
		low, status := c.Round(low)
		if high, _ = c.Round(high); CompareTotal(low, high) == 0 {
			return low, status
		} else if guard > enoughGuard+c.Precision {
			// Only a power can be exact, or a tie. It counts as inexact all the same.
			x, _ = unbounded(c.Precision + guard/2).Round(x)
			return c.roundInexact(x)
		}
	}
}

func (c *Context) roundInexact(x Number) (Number, Status) {
	x, status := c.Round(x)
	if status&Subnormal != 0 {
		status |= Underflow
	}
	return x, status | Inexact | Rounded
}

// extremePower returns e**z, given z's size and sign, if it is out of range or too close to 1 to be worth computing.
func (c *Context) extremePower(size float64, below bool) (_ Number, ok bool) {
	switch {
	case size > hugeSize && below:
		return Number{coefficient: word(1), Exponent: -farExponent}, true
	case size > hugeSize:
		return Number{coefficient: word(1), Exponent: farExponent}, true
	case size < -float64(c.Precision+3):
		near, _ := unbounded(MaxPrecision).Add(one, Number{coefficient: word(1), Exponent: -c.Precision - 2, Negative: below})
		return near, true
	}
	return NaN, false
}

// Exp is e**x, rounded half to even.
func (c *Context) Exp(x Number) (Number, Status) {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.Form == Infinite && x.Negative:
		return Number{}, 0
	case x.Form == Infinite:
		return x, 0
	case x.IsZero():
		return one, 0
	}
	c = c.with(HalfEven)
	if result, ok := c.extremePower(x.size(), x.Negative); ok {
		return c.Round(result)
	}
	return c.converge(func(digits int) Number { return exponential(scaleFixed(fixedOne(bitsFor(digits)), x), digits) })
}

// Ln is the natural logarithm, rounded half to even.
func (c *Context) Ln(x Number) (Number, Status) { return c.log(x, false) }

// Log10 is the decimal logarithm, rounded half to even.
func (c *Context) Log10(x Number) (Number, Status) { return c.log(x, true) }

func (c *Context) log(x Number, decimal bool) (Number, Status) {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.IsZero():
		return infinity(true), 0
	case x.Negative:
		return NaN, InvalidOperation
	case x.Form == Infinite:
		return x, 0
	}
	c = c.with(HalfEven)
	if x = x.trimmed(farExponent); x.coefficient == word(1) && decimal {
		return c.Round(FromInt(x.Exponent))
	} else if x == one {
		return Number{}, 0
	}
	leadingZeros := max(0, 1-int(x.logSize()))
	return c.converge(func(digits int) Number {
		bits := bitsFor(digits + leadingZeros)
		result := logarithm(x, bits)
		if decimal {
			result.Quo(result.Lsh(result, bits+exponentBits), ln10(bits+exponentBits))
		}
		return fromFixed(result, bits, digits+leadingZeros)
	})
}

// Power is x**y.
func (c *Context) Power(x, y Number) (Number, Status) {
	whole, negative, base := y.isInteger(), x.Negative && y.isOddInteger(), x.WithSign(false)
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() && y.IsZero(), x.Negative && !x.IsZero() && !whole:
		return NaN, InvalidOperation
	case y.IsZero():
		return one, 0
	}
	order := compareMagnitudes(x, one)
	shrinks := order < 0 != y.Negative
	switch {
	case order == 0:
		return c.powerOfOne(base.WithSign(negative), y)
	case x.IsZero() || x.Form == Infinite || y.Form == Infinite:
		if shrinks {
			return Number{Negative: negative}, 0
		}
		return infinity(negative), 0
	}
	if whole && y.Adjusted() < 9 && max(x.Adjusted(), -x.Adjusted()) < 1e9 {
		return c.wholePower(x, y) // whose exponents cannot overflow
	} else if result, ok := c.extremePower(base.logSize()+y.size(), shrinks); ok && (!whole || result.coefficient == word(1)) {
		return c.Round(result.WithSign(negative))
	} else if whole {
		return c.wholePower(x, y)
	}
	extra := bitsFor(y.Adjusted() + 1)
	return c.converge(func(digits int) Number {
		z := scaleFixed(logarithm(x, bitsFor(digits)+extra), y)
		return exponential(z.Rsh(z, extra), digits)
	})
}

// powerOfOne keeps the zeros that multiplication would.
func (c *Context) powerOfOne(x, y Number) (_ Number, status Status) {
	zeros := c.Precision - 1
	switch wanted, _ := unbounded(MaxPrecision).Multiply(FromInt(-x.Exponent), y); {
	case !y.isInteger():
		status = Inexact | Rounded
	case y.Negative:
		zeros = 0
	case compareMagnitudes(wanted, FromInt(zeros)) > 0:
		status = Rounded
	default:
		zeros, _ = wanted.Integer(Down)
	}
	return Number{coefficient: powerOfTen(zeros), Exponent: -zeros, Negative: x.Negative}, status
}

// wholePower squares and multiplies, with the extra digits that CPython uses, so that the last digit agrees.
func (c *Context) wholePower(x, y Number) (_ Number, status Status) {
	work := unbounded(c.Precision + y.Adjusted() + 3)
	if y.Negative {
		work.Precision++
		x, status = work.Divide(one, x)
	}
	exponent, _ := y.coefficientAt(0, Down)
	result := x
	for bit := exponent.bitLen() - 2; bit >= 0; bit-- {
		if status |= work.SetProduct(&result, &result, &result); exponent.bit(bit) {
			status |= work.SetProduct(&result, &result, &x)
		}
	}
	if status&Inexact != 0 {
		return c.roundInexact(result)
	}
	result, rounding := c.Round(result)
	return result, status | rounding
}

// PowerMod is x**y % m, exactly, for whole numbers.
func (c *Context) PowerMod(x, y, m Number) (Number, Status) {
	switch {
	case x.IsNaN() || y.IsNaN() || m.IsNaN():
		return c.propagate(x, y, m)
	case !x.isInteger() || !y.isInteger() || !m.isInteger(), m.IsZero(), m.Adjusted() >= c.Precision, y.sign() < 0, x.IsZero() && y.IsZero():
		return NaN, InvalidOperation
	}
	negative := x.Negative && y.isOddInteger()
	x = x.trimmed(0)
	y, _ = y.rescale(0, Down)
	m, _ = m.rescale(0, Down)
	modulus := m.coefficient.big()
	result := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(x.Exponent)), modulus)
	result.Exp(result.Mul(result, x.coefficient.big()), y.coefficient.big(), modulus)
	return Number{coefficient: naturalOf(result), Negative: negative}, 0
}
