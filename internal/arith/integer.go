// Package arith implements Python's arithmetic on Go's int64, *big.Int, float64
// and complex128. It knows no Python objects, and never modifies an operand.
//
// Products are written float64(x*y) wherever a fused multiply-add, which Go may
// use on some architectures, would change the result.
package arith

import (
	"math"
	"math/big"
	"math/bits"
	"slices"
)

// FloorDiv is a // b. The caller rules out b == 0 and math.MinInt64 // -1.
func FloorDiv(a, b int64) int64 {
	q := a / b
	if a^b < 0 && q*b != a {
		q--
	}
	return q
}

// Mod is a % b, which has the sign of b. The caller rules out b == 0.
func Mod(a, b int64) int64 {
	r := a % b
	if r != 0 && r^b < 0 {
		r += b
	}
	return r
}

// Mul is a * b, and whether that fits.
func Mul(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-a>>63&b-b>>63&a == int64(low)>>63
}

// Pow is base ** exponent for exponent >= 0, and whether that fits.
func Pow(base, exponent int64) (int64, bool) {
	result, ok := int64(1), true
	for ok {
		if exponent&1 != 0 {
			result, ok = Mul(result, base)
		}
		if exponent >>= 1; exponent == 0 || !ok {
			break
		}
		base, ok = Mul(base, base)
	}
	return result, ok
}

// PowMod is pow(base, exponent, m) for m > 0.
func PowMod(base, exponent, m uint64) uint64 {
	result, square := 1%m, base%m
	for ; exponent > 0; exponent >>= 1 {
		if exponent&1 != 0 {
			result = mulMod(result, square, m)
		}
		square = mulMod(square, square, m)
	}
	return result
}

// mulMod needs a and b below m.
func mulMod(a, b, m uint64) uint64 {
	high, low := bits.Mul64(a, b)
	_, r := bits.Div64(high, low, m)
	return r
}

// BigDivMod is divmod(a, b). The caller rules out b == 0.
func BigDivMod(a, b *big.Int) (q, r *big.Int) {
	q, r = new(big.Int), new(big.Int)
	SetDivMod(q, r, a, b)
	return q, r
}

// SetDivMod sets q and r, which are not operands, to divmod(a, b). The caller
// rules out b == 0.
func SetDivMod(q, r, a, b *big.Int) {
	q.QuoRem(a, b, r)
	if r.Sign() == -b.Sign() {
		q.Sub(q, big.NewInt(1))
		r.Add(r, b)
	}
}

// exactLimit bounds the ints that every float64 operation represents exactly.
const exactLimit = 1 << 53

func isExact(n int64) bool { return uint64(n+exactLimit) <= 2*exactLimit }

// TrueDiv is a / b, correctly rounded. The caller rules out b == 0.
func TrueDiv(a, b int64) float64 {
	if isExact(a) && isExact(b) {
		return float64(a) / float64(b)
	}
	f, _ := BigTrueDiv(big.NewInt(a), big.NewInt(b))
	return f
}

// BigTrueDiv is a / b, correctly rounded, and whether that is finite. The caller
// rules out b == 0.
func BigTrueDiv(a, b *big.Int) (float64, bool) {
	// A quotient with spare bits, the last of them sticky, rounds as the exact one does.
	shift := 56 - (a.BitLen() - b.BitLen())
	dividend, divisor := new(big.Int).Abs(a), new(big.Int).Abs(b)
	if shift > 0 {
		dividend.Lsh(dividend, uint(shift))
	} else {
		divisor.Lsh(divisor, uint(-shift))
	}
	q, r := dividend.QuoRem(dividend, divisor, new(big.Int))
	var exact big.Float
	exact.SetUint64(q.Uint64() | uint64(r.Sign()))
	f, _ := exact.SetMantExp(&exact, -shift).Float64()
	if (a.Sign() < 0) != (b.Sign() < 0) {
		f = -f
	}
	return f, !math.IsInf(f, 0)
}

// BigToFloat is float(x), correctly rounded, and whether that is finite.
func BigToFloat(x *big.Int) (f float64, ok bool) {
	if x.BitLen() > 1024 {
		return math.Inf(x.Sign()), false
	}
	f = math.Ldexp(BigFrexp(x))
	return f, !math.IsInf(f, 0)
}

// BigFrexp splits x into a correctly rounded fraction, whose magnitude is in
// [0.5, 1) unless x is 0, and a power of two.
func BigFrexp(x *big.Int) (fraction float64, exponent int) {
	words := x.Bits()
	if len(words) == 0 {
		return 0, 0
	}
	last := len(words) - 1
	spare := bits.LeadingZeros64(uint64(words[last]))
	top, dropped := uint64(words[last])<<spare, x.BitLen()-64
	if last > 0 {
		top |= uint64(words[last-1]) >> (64 - spare)
		if int(x.TrailingZeroBits()) < dropped {
			top |= 1
		}
	}
	fraction, exponent = math.Frexp(float64(top))
	return fraction * float64(x.Sign()), exponent + dropped
}

// FloatToBig is int(f) for a finite f.
func FloatToBig(f float64) *big.Int {
	x, _ := big.NewFloat(f).Int(nil)
	return x
}

// CompareIntFloat is -1, 0 or 1 as n is exactly below, at or above f. The
// caller rules out a NaN.
func CompareIntFloat(n int64, f float64) int {
	// Rounding is monotonic, so only a tie needs a closer look.
	switch rounded := float64(n); {
	case rounded < f:
		return -1
	case rounded > f:
		return 1
	case isExact(n):
		return 0
	}
	return CompareBigFloat(big.NewInt(n), f)
}

// CompareBigFloat is CompareIntFloat for an int of any size.
func CompareBigFloat(x *big.Int, f float64) int {
	return new(big.Float).SetInt(x).Cmp(big.NewFloat(f))
}

// ModWord is |x| % m, for m > 0. It folds each word in with products, which take a quarter of a division's time.
func ModWord(x *big.Int, m uint64) uint64 {
	words := x.Bits()
	var high, low uint64
	if len(words) > 4 && m < 1<<62 {
		_, base := bits.Div64(1%m, 0, m)
		baseSquared := mulMod(base, base, m)
		for _, word := range slices.Backward(words) {
			h1, l1 := bits.Mul64(low, base)
			h2, l2 := bits.Mul64(high, baseSquared)
			sum, carry := bits.Add64(l1, uint64(word), 0)
			h1 += carry
			low, carry = bits.Add64(sum, l2, 0)
			high = h1 + h2 + carry
		}
		return bits.Rem64(high, low, m)
	}
	for _, word := range slices.Backward(words) {
		_, low = bits.Div64(low, uint64(word), m)
	}
	return low
}
