package decimal

import "bytes"

// And combines numbers whose digits are 0 and 1.
func (c *Context) And(x, y Number) (Number, Status) {
	return c.logical(x, y, func(a, b byte) byte { return a & b })
}

// Or combines numbers whose digits are 0 and 1.
func (c *Context) Or(x, y Number) (Number, Status) {
	return c.logical(x, y, func(a, b byte) byte { return a | b })
}

// Xor combines numbers whose digits are 0 and 1.
func (c *Context) Xor(x, y Number) (Number, Status) {
	return c.logical(x, y, func(a, b byte) byte { return a ^ b })
}

// Invert flips as many digits as the precision, each 0 or 1.
func (c *Context) Invert(x Number) (Number, Status) {
	ones, _ := powerOfTen(c.Precision).divMod(word(9))
	return c.Xor(x, Number{coefficient: ones})
}

func (x Number) binaryDigits() (digits []byte, ok bool) {
	digits = x.AppendDigits(nil)
	return digits, x.Form == Finite && !x.Negative && x.Exponent == 0 && len(bytes.Trim(digits, "01")) == 0
}

func (c *Context) logical(x, y Number, combine func(a, b byte) byte) (Number, Status) {
	a, okA := x.binaryDigits()
	b, okB := y.binaryDigits()
	if !okA || !okB {
		return NaN, InvalidOperation
	} else if len(a) < len(b) {
		a, b = b, a
	}
	b = append(bytes.Repeat([]byte{'0'}, len(a)-len(b)), b...)
	for i := range a {
		a[i] = '0' | combine(a[i], b[i])
	}
	return Number{coefficient: parseDigits(string(a[max(0, len(a)-c.Precision):]), "")}, 0
}

// Shift moves the digits y places to the left, within the precision.
func (c *Context) Shift(x, y Number) (Number, Status) { return c.move(x, y, false) }

// Rotate is Shift, with the digits that leave at one end entering at the other.
func (c *Context) Rotate(x, y Number) (Number, Status) { return c.move(x, y, true) }

func (c *Context) move(x, y Number, around bool) (Number, Status) {
	places, ok := y.count(c.Precision)
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case !ok:
		return NaN, InvalidOperation
	}
	_, digits := x.coefficient.split(c.Precision)
	left := places
	if places < 0 {
		left += c.Precision
	}
	high, low := digits.split(c.Precision - left)
	switch {
	case around:
		x.coefficient = low.shiftLeft(left).add(high)
	case places < 0:
		x.coefficient = high
	default:
		x.coefficient = low.shiftLeft(left)
	}
	return x, 0
}
