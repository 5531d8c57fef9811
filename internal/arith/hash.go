package arith

import (
	"math"
	"math/big"
)

// The parameters of sys.hash_info. A rational number hashes to its residue
// modulo a prime, so equal numbers of different types hash alike.
const (
	HashModulus = 1<<hashBits - 1
	HashInf     = 314159
	HashImag    = 1000003

	hashBits = 61
)

// HashInt is hash(n).
func HashInt(n int64) int64 {
	if n <= -HashModulus || n >= HashModulus {
		n %= HashModulus
	}
	return avoidMinusOne(n)
}

// HashBig is hash(x).
func HashBig(x *big.Int) int64 {
	var h uint64
	words := x.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		// 2**hashBits is 1 to the modulus, so high bits wrap around. h stays a little above it at most.
		word := uint64(words[i])
		h = h<<(64-hashBits)&HashModulus + h>>(2*hashBits-64) + word&HashModulus + word>>hashBits
		h = h&HashModulus + h>>hashBits
	}
	if h >= HashModulus {
		h -= HashModulus
	}
	return avoidMinusOne(int64(h) * int64(x.Sign()))
}

// HashFloat is hash(f). For a NaN, which Python hashes by identity, it is 0.
func HashFloat(f float64) int64 {
	switch {
	case math.Abs(f) < exactLimit && float64(int64(f)) == f:
		return avoidMinusOne(int64(f))
	case math.IsNaN(f):
		return 0
	case math.IsInf(f, 0):
		return int64(math.Copysign(HashInf, f))
	}
	mantissa, exponent := math.Float64bits(f)&(1<<52-1), int(math.Float64bits(f)>>52&0x7ff)
	if exponent != 0 {
		mantissa |= 1 << 52
	}
	const bias = 1075 // of the mantissa's last bit
	h := int64(shiftResidue(mantissa, uint(max(exponent, 1)-bias+bias*hashBits)%hashBits))
	if f < 0 {
		h = -h
	}
	return avoidMinusOne(h)
}

// HashComplex combines the hashes of a complex number's parts.
func HashComplex(re, im int64) int64 { return avoidMinusOne(re + HashImag*im) }

// shiftResidue multiplies a residue by 2**n, for n < hashBits.
func shiftResidue(h uint64, n uint) uint64 {
	return h<<n&HashModulus | h>>(hashBits-n)
}

func avoidMinusOne(h int64) int64 {
	if h == -1 {
		return -2
	}
	return h
}
