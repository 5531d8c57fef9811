// Package decimal implements the General Decimal Arithmetic specification, with
// the limits of Python's decimal module. Numbers are immutable values, and
// coefficients of up to 128 bits need no memory of their own.
//
// Go keeps no struct as large as a Number in registers, so the everyday
// operations have a form, named Set, that takes pointers and stores its result.
package decimal

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// A Form tells the finite numbers from the special ones.
type Form uint8

// The forms, in their total order.
const (
	Finite Form = iota
	Infinite
	SignalingNaN
	QuietNaN
)

// A Number is a coefficient times a power of ten, or a special value. A NaN's coefficient is its payload.
type Number struct {
	coefficient natural
	Exponent    int
	Negative    bool
	Form        Form
}

var (
	one = Number{coefficient: natural{lo: 1}}
	// NaN is the result of an invalid operation.
	NaN = Number{Form: QuietNaN}
)

func infinity(negative bool) Number { return Number{Negative: negative, Form: Infinite} }

// FromInt converts exactly.
func FromInt(n int) (x Number) {
	x.SetInt(n)
	return x
}

// SetInt converts exactly.
func (x *Number) SetInt(n int) {
	sign := n >> (bits.UintSize - 1)
	x.set(word(uint64(n^sign-sign)), 0, n < 0)
}

func (x *Number) set(coefficient natural, exponent int, negative bool) {
	x.coefficient, x.Exponent, x.Negative, x.Form = coefficient, exponent, negative, Finite
}

// IsSmall reports whether x holds no pointer.
func (x *Number) IsSmall() bool { return x.coefficient.large == nil }

// SetSmall copies a small y, with no write barrier.
func (x *Number) SetSmall(y *Number) {
	x.coefficient.lo, x.coefficient.hi, x.Exponent, x.Negative, x.Form = y.coefficient.lo, y.coefficient.hi, y.Exponent, y.Negative, y.Form
}

// FromBig converts exactly. x must not change afterwards.
func FromBig(x *big.Int) Number {
	return Number{coefficient: naturalOf(new(big.Int).SetBits(x.Bits())), Negative: x.Sign() < 0}
}

// FromFloat converts exactly.
func FromFloat(f float64) Number {
	switch {
	case math.IsNaN(f):
		return NaN
	case math.IsInf(f, 0):
		return infinity(f < 0)
	case f == 0:
		return Number{Negative: math.Signbit(f)}
	}
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * (1 << 53))
	twos := bits.TrailingZeros64(mantissa)
	mantissa, exponent = mantissa>>twos, exponent-53+twos
	scale := new(big.Int)
	if exponent >= 0 {
		scale.SetBit(scale, exponent, 1)
	} else {
		scale.Rsh(powerOfTen(-exponent).big(), uint(-exponent))
	}
	return Number{coefficient: word(mantissa).mul(naturalOf(scale)), Exponent: min(exponent, 0), Negative: f < 0}
}

// IsNaN reports whether x is a NaN of either form.
func (x *Number) IsNaN() bool { return x.Form >= SignalingNaN }

// IsZero reports whether x is a zero of any sign and exponent.
func (x *Number) IsZero() bool { return x.Form == Finite && x.coefficient.isZero() }

// Adjusted is the exponent of the first digit.
func (x *Number) Adjusted() int { return x.Exponent + x.coefficient.digits() - 1 }

// WithSign returns x with another sign.
func (x Number) WithSign(negative bool) Number {
	x.Negative = negative
	return x
}

// Size is the number of bytes that x holds outside itself.
func (x Number) Size() int {
	if x.coefficient.large == nil {
		return 0
	}
	return len(x.coefficient.large.Bits()) * bits.UintSize / 8
}

// AppendDigits appends the coefficient.
func (x *Number) AppendDigits(out []byte) []byte { return x.coefficient.appendDigits(out) }

// trimmed returns a finite x with no zeros at the end of its coefficient, as far as an exponent up to limit allows.
func (x Number) trimmed(limit int) Number {
	if x.coefficient.isZero() {
		x.Exponent = 0
		return x
	}
	var removed int
	x.coefficient, removed = x.coefficient.trim(limit - x.Exponent)
	x.Exponent += removed
	return x
}

func (x Number) isInteger() bool { return x.Form == Finite && x.trimmed(0).Exponent >= 0 }

func (x Number) isOddInteger() bool {
	whole := x.trimmed(0)
	return x.Form == Finite && whole.Exponent == 0 && whole.coefficient.isOdd()
}

// Integer rounds a finite x. large is nil if the result fits in small.
func (x Number) Integer(mode Rounding) (small int, large *big.Int) {
	x, _ = x.rescale(0, mode)
	if n := x.coefficient; !n.isWord() || n.lo > math.MaxInt {
		return 0, x.signed(n)
	} else if x.Negative {
		return -int(n.lo), nil
	}
	return int(x.coefficient.lo), nil
}

func (x Number) signed(n natural) *big.Int {
	if x.Negative {
		return new(big.Int).Neg(n.big())
	}
	return n.big()
}

// Ratio returns a finite x in lowest terms.
func (x Number) Ratio() (numerator, denominator *big.Int) {
	if x = x.trimmed(0); x.Exponent >= 0 {
		return x.signed(x.coefficient.shiftLeft(x.Exponent)), big.NewInt(1)
	}
	numerator, denominator = x.signed(x.coefficient), powerOfTen(-x.Exponent).big()
	common := new(big.Int).GCD(nil, nil, numerator, denominator)
	return new(big.Int).Quo(numerator, common), common.Quo(denominator, common)
}

// Float returns the nearest float.
func (x Number) Float() (f float64) {
	const exactPowers = 22
	switch n := x.coefficient; {
	case x.IsNaN():
		f = arith.NaN()
	case x.Form == Infinite:
		f = math.Inf(1)
	case n.isWord() && n.lo < 1<<53 && -exactPowers <= x.Exponent && x.Exponent <= 0:
		f = float64(n.lo) / math.Pow10(-x.Exponent)
	default:
		var buffer [64]byte
		text := append(n.appendDigits(append(buffer[:0], '.')), 'e')
		f, _ = strconv.ParseFloat(string(strconv.AppendInt(text, int64(x.Adjusted()+1), 10)), 64) // its one error comes with infinity
	}
	if x.Negative {
		return -f
	}
	return f
}

// Hash is Python's hash of a number that is no NaN.
func (x Number) Hash() int64 {
	const modulus, tenth = arith.HashModulus, 2075258708292324556 // 10 * tenth leaves 1
	if x.Form == Infinite {
		return arith.HashFloat(x.Float())
	}
	base := int64(10)
	if x.Exponent < 0 {
		base = tenth
	}
	_, residue := x.coefficient.divMod(word(modulus))
	hi, lo := bits.Mul64(residue.lo, arith.PowMod(uint64(base), uint64(max(x.Exponent, -x.Exponent)), modulus))
	hash := int64(bits.Rem64(hi, lo, modulus))
	if x.Negative {
		hash = -hash
	}
	return arith.HashInt(hash)
}
