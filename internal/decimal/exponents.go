package decimal

// Quantize gives x the exponent of y.
func (c *Context) Quantize(x, y Number) (z Number, status Status) {
	status = c.SetQuantized(&z, &x, &y, c.Rounding)
	return z, status
}

// SetQuantized is Quantize with any rounding.
func (c *Context) SetQuantized(z, x, y *Number, mode Rounding) (status Status) {
	switch exponent := y.Exponent; {
	case x.IsNaN() || y.IsNaN():
		*z, status = c.propagate(*x, *y)
		return status
	case x.Form == Infinite && y.Form == Infinite:
		*z = *x
		return 0
	case x.Form|y.Form != Finite, exponent > c.Emax, exponent < c.Etiny():
	case exponent >= x.Exponent || x.IsZero() || x.Adjusted()-exponent < c.Precision:
		n, status := x.coefficientAt(exponent, mode)
		if digits := n.digits(); digits <= c.Precision && exponent+digits-1 <= c.Emax {
			return status | c.setRounded(z, n, exponent, x.Negative)
		}
	}
	*z = NaN
	return InvalidOperation
}

// SameQuantum reports whether x and y have one exponent, or are special in the same way.
func SameQuantum(x, y Number) bool {
	return x.IsNaN() && y.IsNaN() || x.Form == y.Form && x.Exponent == y.Exponent
}

// ToIntegralExact rounds x to a whole number, of any length.
func (c *Context) ToIntegralExact(x Number) (Number, Status) {
	if x.IsNaN() {
		return c.propagate(x)
	} else if x.Exponent >= 0 {
		return x, 0
	}
	return x.rescale(0, c.Rounding)
}

// ToIntegral is ToIntegralExact, but does not signal that it has rounded.
func (c *Context) ToIntegral(x Number) (Number, Status) {
	x, status := c.ToIntegralExact(x)
	return x, status & Invalid
}

// Reduce rounds x, and removes the zeros at its end.
func (c *Context) Reduce(x Number) (Number, Status) {
	if x.IsNaN() {
		return c.propagate(x)
	}
	x, status := c.Round(x)
	return x.trimmed(c.maxExponent()), status
}

// LogB is the exponent of the first digit.
func (c *Context) LogB(x Number) (Number, Status) {
	switch {
	case x.IsNaN():
		return c.propagate(x)
	case x.Form == Infinite:
		return infinity(false), 0
	case x.IsZero():
		return infinity(true), DivisionByZero
	}
	return c.Round(FromInt(x.Adjusted()))
}

// count returns x if it is a whole number with exponent 0, no further from zero than limit.
func (x Number) count(limit int) (n int, ok bool) {
	if x.Form != Finite || x.Exponent != 0 {
		return 0, false
	}
	n, large := x.Integer(Down)
	return n, large == nil && -limit <= n && n <= limit
}

// ScaleB adds y to the exponent.
func (c *Context) ScaleB(x, y Number) (Number, Status) {
	switch n, ok := y.count(2 * (c.Emax + c.Precision)); {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case !ok:
		return NaN, InvalidOperation
	case x.Form == Finite:
		x.Exponent += n
	}
	return c.Round(x)
}

// NextPlus is the least number above x.
func (c *Context) NextPlus(x Number) (Number, Status) {
	x, status := c.next(x, false)
	return x, status & Invalid
}

// NextMinus is the greatest number below x.
func (c *Context) NextMinus(x Number) (Number, Status) {
	x, status := c.next(x, true)
	return x, status & Invalid
}

func (c *Context) next(x Number, downward bool) (Number, Status) {
	if x.Form == Infinite && x.Negative != downward {
		return c.greatest(x.Negative), 0
	}
	directed := c.with(Ceiling)
	if downward {
		directed.Rounding = Floor
	}
	nudge := Number{coefficient: word(1), Exponent: min(c.Etiny(), x.Exponent) - 1, Negative: downward}
	return directed.Add(x, nudge)
}

// NextToward is the neighbour of x on the side of y.
func (c *Context) NextToward(x, y Number) (Number, Status) {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	order := Compare(&x, &y)
	if order == 0 {
		return x.WithSign(y.Negative), 0
	}
	switch x, _ = c.next(x, order > 0); {
	case x.Form == Infinite:
		return x, Overflow | Inexact | Rounded
	case x.Adjusted() < c.Emin:
		return x, underflowStatus(&x, Inexact) | Inexact | Rounded
	}
	return x, 0
}
