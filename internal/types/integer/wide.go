package integer

import (
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/arith"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Two words hold the intermediate results of 64-bit hashes and generators, for which math/big is slow.

func bothUint128(a, b object.Value) (x, y arith.Uint128, ok bool) {
	if x.High, x.Low, ok = object.AsUint128(a); ok {
		y.High, y.Low, ok = object.AsUint128(b)
	}
	return x, y, ok
}

// fitsWord reports whether x is from 1 to the greatest uint64.
func fitsWord(x arith.Uint128) bool { return x.High == 0 && x.Low != 0 }

// wrapped returns the low 128 bits of an int, in two's complement.
func wrapped(v object.Value) (x arith.Uint128) {
	if n, ok := object.AsInt64(v); ok {
		return arith.Uint128{High: uint64(n >> 63), Low: uint64(n)}
	}
	words := object.BigOf(v).Bits()
	if x.Low = uint64(words[0]); len(words) > 1 {
		x.High = uint64(words[1])
	}
	if object.Sign(v) < 0 {
		var borrow uint64
		x.Low, borrow = bits.Sub64(0, x.Low, 0)
		x.High = -x.High - borrow
	}
	return x
}
