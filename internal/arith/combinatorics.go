package arith

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/longmath"
)

// Isqrt is the floor of the square root of 0 <= n < 2**62.
func Isqrt(n int64) int64 {
	root := int64(math.Sqrt(float64(n)))
	if root*root > n {
		root--
	}
	return root
}

// Perm is n * (n-1) * ... with k factors, for 0 <= k <= n, and whether that fits.
func Perm(n, k int64) (int64, bool) {
	product, ok := int64(1), true
	for ; k > 0 && ok; k, n = k-1, n-1 {
		product, ok = Mul(product, n)
	}
	return product, ok
}

// BigPerm is Perm for any size. Halving keeps the factors of each product balanced.
func BigPerm(j *longmath.Job, n *big.Int, k int64) *big.Int {
	if j.Err != nil {
		return n
	}
	if n.IsInt64() {
		if product, ok := Perm(n.Int64(), k); ok {
			return big.NewInt(product)
		}
	}
	if k <= fewFactors && n.IsInt64() {
		return productDown(n.Int64(), k)
	}
	switch k {
	case 0:
		return big.NewInt(1)
	case 1:
		return n
	}
	half := k / 2
	return j.Mul(BigPerm(j, n, half), BigPerm(j, new(big.Int).Sub(n, big.NewInt(half)), k-half))
}

// fewFactors are multiplied one after the other, which allocates little.
const fewFactors = 512

func productDown(n, k int64) *big.Int {
	size := int(k)*bits.Len64(uint64(n))/bits.UintSize + 2
	room := make([]big.Word, 2*size)
	product, spare, factor := new(big.Int).SetBits(room[:0:size]).SetUint64(1), new(big.Int).SetBits(room[size:size]), new(big.Int)
	for k > 0 {
		word := uint64(1)
		for ; k > 0; k, n = k-1, n-1 {
			high, low := bits.Mul64(word, uint64(n))
			if high != 0 {
				break
			}
			word = low
		}
		product, spare = spare.Mul(product, factor.SetUint64(word)), product
	}
	return product
}

// Comb is the binomial coefficient for 0 <= k <= n-k, and whether it fits.
func Comb(n, k int64) (int64, bool) {
	result := uint64(1)
	for i := range uint64(k) {
		high, low := bits.Mul64(result, uint64(n)-i)
		if high > i {
			return 0, false
		}
		result, _ = bits.Div64(high, low, i+1)
	}
	return int64(result), result <= math.MaxInt64
}

// BigComb is Comb for any size.
func BigComb(j *longmath.Job, n *big.Int, k int64) *big.Int {
	ways, _ := j.DivMod(BigPerm(j, n, k), BigPerm(j, big.NewInt(k), k))
	return ways
}
