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
		var borrow uint64
		x.low, borrow = bits.Sub64(0, x.low, 0)
		x.high = -x.high - borrow
	}
	return x
}
