package integer

import (
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A uint128 holds the intermediate results of 64-bit hashes and generators, for which math/big is slow.
type uint128 struct{ high, low uint64 }

func bothUint128(a, b object.Value) (x, y uint128, ok bool) {
	if x.high, x.low, ok = object.AsUint128(a); ok {
		y.high, y.low, ok = object.AsUint128(b)
	}
	return x, y, ok
}

func (x uint128) value() object.Value { return object.Uint128(x.high, x.low) }

func (x uint128) add(y uint128) (sum uint128, fits bool) {
	var carry uint64
	sum.low, carry = bits.Add64(x.low, y.low, 0)
	sum.high, carry = bits.Add64(x.high, y.high, carry)
	return sum, carry == 0
}

func (x uint128) subtract(y uint128) (difference uint128, fits bool) {
	var borrow uint64
	difference.low, borrow = bits.Sub64(x.low, y.low, 0)
	difference.high, borrow = bits.Sub64(x.high, y.high, borrow)
	return difference, borrow == 0
}

// divide takes a divisor that is not zero.
func (x uint128) divide(y uint64) (quotient uint128, remainder uint64) {
	if x.high >= y {
		quotient.high, x.high = x.high/y, x.high%y
	}
	quotient.low, remainder = bits.Div64(x.high, x.low, y)
	return quotient, remainder
}

// fitsWord reports whether x is from 1 to the greatest uint64.
func (x uint128) fitsWord() bool { return x.high == 0 && x.low != 0 }

// wrapped returns the low 128 bits of an int, in two's complement.
func wrapped(v object.Value) (x uint128) {
	if n, ok := object.AsInt64(v); ok {
		return uint128{uint64(n >> 63), uint64(n)}
	}
	words := object.BigOf(v).Bits()
	if x.low = uint64(words[0]); len(words) > 1 {
		x.high = uint64(words[1])
	}
	if object.Sign(v) < 0 {
		x, _ = uint128{}.subtract(x)
	}
	return x
}
