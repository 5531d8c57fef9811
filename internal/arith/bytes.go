package arith

import (
	"math/big"
	"slices"
)

// FromBytes reads b as an integer, in two's complement if it is signed.
func FromBytes(b []byte, littleEndian, signed bool) *big.Int {
	if littleEndian {
		b = slices.Clone(b)
		slices.Reverse(b)
	}
	x := new(big.Int).SetBytes(b)
	if signed && x.BitLen() == 8*len(b) && len(b) > 0 {
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return x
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
