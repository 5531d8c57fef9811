package object

import (
	"math/big"
	"math/bits"
)

// positiveWords returns the words of a plain int that is above the range of int64, or else nil.
func positiveWords(v Value) []big.Word {
	if v.hasShape(&intType.root) {
		if x := (*BoxedInt)(v.p).big; x != nil && x.Sign() > 0 {
			return x.Bits()
		}
	}
	return nil
}

// mostLoopedWords is the length up to which math/big's layers cost more than its assembly saves.
const mostLoopedWords = 16

// AddPositive is a + b for two plain ints of a few words that are above the range of int64, or else Nil.
func AddPositive(a, b Value) Value {
	x, y := positiveWords(a), positiveWords(b)
	if len(x) < len(y) {
		x, y = y, x
	}
	if len(y) == 0 || len(x) > mostLoopedWords {
		return Nil
	}
	boxed, sum := makeInlineInt(len(x) + 1)
	var carry uint
	for i, word := range x {
		var other, low uint
		if i < len(y) {
			other = uint(y[i])
		}
		low, carry = bits.Add(uint(word), other, carry)
		sum[i] = big.Word(low)
	}
	sum[len(x)] = big.Word(carry)
	boxed.big.SetBits(sum)
	return boxed.Value()
}
