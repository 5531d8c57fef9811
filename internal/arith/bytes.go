package arith

import (
	"math/big"
	"slices"
)

// FromBytes sets x to the integer in b, in two's complement if it is signed.
func FromBytes(x *big.Int, b []byte, littleEndian, signed bool) {
	if littleEndian {
		var short [16]byte
		b = append(short[:0], b...)
		slices.Reverse(b)
	}
	x.SetBytes(b)
	if signed && x.BitLen() == 8*len(b) && len(b) > 0 {
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
}

// ToBytes is the inverse of FromBytes. It fills b, if x fits there.
func ToBytes(b []byte, x *big.Int, littleEndian, signed bool) (fits bool) {
	negative := x.Sign() < 0
	if negative && (!signed || len(b) == 0) {
		return false
	}
	if negative {
		x = new(big.Int).Not(x)
	}
	if n := x.BitLen(); n > 8*len(b) || signed && n == 8*len(b) && n > 0 {
		return false
	}
	x.FillBytes(b)
	if negative {
		for i := range b {
			b[i] = ^b[i]
		}
	}
	if littleEndian {
		slices.Reverse(b)
	}
	return true
}
