package arith

import "math/bits"

// GCD is the greatest common divisor of two non-negative ints.
func GCD(a, b int64) int64 {
	if a, b = max(a, b), min(a, b); b == 0 {
		return a
	} else if a %= b; a == 0 { // one division evens out their sizes
		return b
	}
	x, y := uint64(a), uint64(b)
	return int64(oddGCD(x>>bits.TrailingZeros64(x), y>>bits.TrailingZeros64(y)) << bits.TrailingZeros64(x|y))
}

// A Uint128 is a number of two words.
type Uint128 struct{ Low, High uint64 }

// GCD128 returns the greatest common divisor of two numbers that are not 0.
func GCD128(a, b Uint128) Uint128 {
	twos := trailingZeros128(Uint128{a.Low | b.Low, a.High | b.High})
	a, b = oddPart(a), oddPart(b)
	for a.High|b.High != 0 && a != b {
		low, borrow := bits.Sub64(a.Low, b.Low, 0)
		high, borrow := bits.Sub64(a.High, b.High, borrow)
		// Which is the lesser is unpredictable, so this takes no branch on that.
		less := -borrow
		b.Low, b.High = b.Low+low&less, b.High^(a.High^b.High)&less
		low, carry := bits.Add64(low^less, borrow, 0)
		a = oddPart(Uint128{low, high ^ less + carry})
	}
	if a != b {
		a.Low = oddGCD(a.Low, b.Low)
	}
	return Uint128{a.Low << twos, a.High<<twos | a.Low>>(64-twos) | a.Low<<(twos-64)}
}

func trailingZeros128(x Uint128) uint {
	if x.Low == 0 {
		return 64 + uint(bits.TrailingZeros64(x.High))
	}
	return uint(bits.TrailingZeros64(x.Low))
}

func oddPart(x Uint128) Uint128 {
	if x.Low == 0 {
		x = Uint128{Low: x.High}
	}
	n := uint(bits.TrailingZeros64(x.Low))
	return Uint128{x.Low>>(n&63) | x.High<<1<<(^n&63), x.High >> (n & 63)}
}

// oddGCD is the binary algorithm, for odd numbers.
func oddGCD(a, b uint64) uint64 {
	for a != b {
		twos := bits.TrailingZeros64(a - b)
		a, b = (max(a, b)-min(a, b))>>(twos&63), min(a, b)
	}
	return a
}
