package object

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// ShortMagnitude returns the words of |v| if v is a plain int of at most arith.ShortWords. They may lie in room.
func ShortMagnitude(v Value, room *[1]big.Word) (words []big.Word, negative, ok bool) {
	n := int64(v.Small())
	if !v.IsSmall() {
		if !v.hasShape(&intType.root) {
			return nil, false, false
		}
		boxed := (*BoxedInt)(v.p)
		if x := boxed.big; x != nil {
			return x.Bits(), x.Sign() < 0, len(x.Bits()) <= arith.ShortWords
		}
		n = boxed.small
	}
	if n == 0 {
		return nil, false, true
	}
	room[0] = big.Word((n ^ n>>63) - n>>63)
	return room[:], n < 0, true
}

// WordsIn returns the length of a plain int, and -1 for anything else.
func WordsIn(v Value) int {
	if v.IsSmall() {
		return 1
	} else if !v.hasShape(&intType.root) {
		return -1
	} else if x := (*BoxedInt)(v.p).big; x != nil {
		return len(x.Bits())
	}
	return 1
}

// IntOfWords returns the int that has a copy of the words for its magnitude.
func IntOfWords(words []big.Word, negative bool) Value {
	switch words = arith.Trimmed(words); {
	case len(words) == 0:
		return SmallInt(0)
	case len(words) > 1:
	case !negative && words[0] <= math.MaxInt64:
		return Int(int(words[0]))
	case negative && words[0] <= -math.MinInt64:
		return Int(-int(words[0]))
	}
	boxed, room := makeInlineInt(len(words))
	copy(room, words)
	if boxed.big.SetBits(room); negative {
		boxed.big.Neg(boxed.big)
	}
	return boxed.Value()
}

// LeadingBits returns the bit length of v, for which IsInt holds, and the first 64 bits of its magnitude.
func LeadingBits(v Value) (length int, leading uint64) {
	if n, fits := AsInt64(v); fits {
		magnitude := uint64((n ^ n>>63) - n>>63)
		return bits.Len64(magnitude), magnitude << bits.LeadingZeros64(magnitude)
	}
	x := (*BoxedInt)(v.p).big
	words, shift := x.Bits(), -x.BitLen()&63
	if leading = uint64(words[len(words)-1]) << shift; len(words) > 1 {
		leading |= uint64(words[len(words)-2]) >> (64 - shift)
	}
	return x.BitLen(), leading
}
