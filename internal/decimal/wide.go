package decimal

import "math/bits"

// A wide is 256 bits, which hold what arithmetic on small coefficients makes before rounding.
type wide struct{ w0, w1, w2, w3 uint64 }

const (
	wideDigits = 2 * smallDigits
	// widePrecision is the greatest precision for which narrow keeps enough digits.
	widePrecision = smallDigits - 2
)

func (w wide) isSmall() bool { return w.w2|w.w3 == 0 }
func (w wide) low() natural  { return natural{lo: w.w0, hi: w.w1} }

func wideProduct(n, m natural) wide {
	a1, a0 := bits.Mul64(n.lo, m.lo)
	b2, b1 := bits.Mul64(n.lo, m.hi)
	c2, c1 := bits.Mul64(n.hi, m.lo)
	d3, d2 := bits.Mul64(n.hi, m.hi)
	return wide{a0, a1, d2, d3}.add(wide{w1: b1, w2: b2}).add(wide{w1: c1, w2: c2})
}

// widen appends zeros to n, which has that many digits and will have at most wideDigits.
func widen(n natural, digits, zeros int) wide {
	if zeros > smallDigits {
		first := smallDigits - digits
		n, zeros = n.shiftLeft(first), zeros-first
	}
	return wideProduct(n, powerOfTen(zeros))
}

func (w wide) add(v wide) wide {
	var carry uint64
	w.w0, carry = bits.Add64(w.w0, v.w0, 0)
	w.w1, carry = bits.Add64(w.w1, v.w1, carry)
	w.w2, carry = bits.Add64(w.w2, v.w2, carry)
	w.w3, _ = bits.Add64(w.w3, v.w3, carry)
	return w
}

func (w wide) sub(v wide) (_ wide, borrow uint64) {
	w.w0, borrow = bits.Sub64(w.w0, v.w0, 0)
	w.w1, borrow = bits.Sub64(w.w1, v.w1, borrow)
	w.w2, borrow = bits.Sub64(w.w2, v.w2, borrow)
	w.w3, borrow = bits.Sub64(w.w3, v.w3, borrow)
	return w, borrow
}

func (w wide) addSigned(n natural, negative bool) wide {
	if negative {
		w, _ = w.sub(wide{w0: n.lo, w1: n.hi})
		return w
	}
	return w.add(wide{w0: n.lo, w1: n.hi})
}

func (w wide) divWord(d uint64) (_ wide, remainder uint64) {
	if w.w3 != 0 {
		w.w3, remainder = bits.Div64(0, w.w3, d)
	}
	if remainder|w.w2 != 0 {
		w.w2, remainder = bits.Div64(remainder, w.w2, d)
	}
	if remainder != 0 || w.w1 >= d {
		w.w1, remainder = bits.Div64(remainder, w.w1, d)
	} else {
		w.w1, remainder = 0, w.w1
	}
	w.w0, remainder = bits.Div64(remainder, w.w0, d)
	return w, remainder
}

// divMod divides by a small m. The quotient must be small.
func (w wide) divMod(m natural) (quotient, remainder natural) {
	if m.hi == 0 {
		q, r := w.divWord(m.lo)
		return q.low(), word(r)
	}
	s := uint(bits.LeadingZeros64(m.hi))
	d1, d0 := m.hi<<s|m.lo>>(64-s), m.lo<<s
	q1, r1, r0 := divideStep(w.w3<<s|w.w2>>(64-s), w.w2<<s|w.w1>>(64-s), w.w1<<s|w.w0>>(64-s), d1, d0)
	q0, r1, r0 := divideStep(r1, r0, w.w0<<s, d1, d0)
	return natural{lo: q0, hi: q1}, natural{lo: r0>>s | r1<<(64-s), hi: r1 >> s}
}

// divideStep divides three words by two whose top bit is set. The quotient must fit in one.
func divideStep(u2, u1, u0, d1, d0 uint64) (q, r1, r0 uint64) {
	q = 1<<64 - 1
	if u2 < d1 {
		q, _ = bits.Div64(u2, u1, d1) // at most 2 too great
	}
	r, _ := wide{w0: u0, w1: u1, w2: u2}.sub(wideProduct(word(q), natural{lo: d0, hi: d1}))
	for ; r.w3 != 0; q-- {
		r = r.add(wide{w0: d0, w1: d1})
	}
	return q, r.w1, r.w0
}

// narrow drops digits until w is small. What is left rounds to widePrecision as w would.
func (w wide) narrow() (_ natural, dropped int) {
	if w.isSmall() {
		return w.low(), 0
	}
	excess := bits.Len64(w.w2)
	if w.w3 != 0 {
		excess = 64 + bits.Len64(w.w3)
	}
	dropped = (excess+1)*1233>>12 + 1
	var lost uint64
	for left := dropped; left > 0; left -= wordDigits {
		var remainder uint64
		w, remainder = w.divWord(smallPowers[min(left, wordDigits)].lo)
		lost |= remainder
	}
	return w.low().sticky(lost != 0), dropped
}

// sticky makes the last digit show that nonzero digits followed it, for the sake of later rounding.
func (n natural) sticky(inexact bool) natural {
	if inexact && n.isMultipleOfFive() {
		return n.add(word(1))
	}
	return n
}
