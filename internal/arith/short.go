package arith

import (
	"cmp"
	"math/big"
	"math/bits"
)

// Arithmetic on the magnitudes of ints of a few words, for which math/big's layers cost more than its assembly
// saves. Operands have no leading zero word, and results may.

const (
	// ShortWords is the longest operand.
	ShortWords = 16
	// shortProducts bounds the product of the lengths of two factors, or of a divisor and a quotient.
	shortProducts = 16
)

// A ShortResult has room for any result.
type ShortResult [ShortWords + 2]big.Word

// Trimmed returns x without its leading zero words.
func Trimmed(x []big.Word) []big.Word {
	for len(x) > 0 && x[len(x)-1] == 0 {
		x = x[:len(x)-1]
	}
	return x
}

func compareWords(x, y []big.Word) int {
	if len(x) != len(y) {
		return len(x) - len(y)
	}
	for i := len(x) - 1; i >= 0; i-- {
		if x[i] != y[i] {
			return cmp.Compare(x[i], y[i])
		}
	}
	return 0
}

func wordAt(x []big.Word, i int) uint {
	if i < len(x) {
		return uint(x[i])
	}
	return 0
}

// Add returns x + y.
func (z *ShortResult) Add(x, y []big.Word) []big.Word {
	if len(x) < len(y) {
		x, y = y, x
	}
	var sum, carry uint
	for i, word := range x {
		sum, carry = bits.Add(uint(word), wordAt(y, i), carry)
		z[i] = big.Word(sum)
	}
	z[len(x)] = big.Word(carry)
	return z[:len(x)+1]
}

// Distance returns |x - y|, and whether x is the lesser. y may lie at the start of z.
func (z *ShortResult) Distance(x, y []big.Word) (_ []big.Word, less bool) {
	if less = compareWords(x, y) < 0; less {
		x, y = y, x
	}
	var difference, borrow uint
	for i, word := range x {
		difference, borrow = bits.Sub(uint(word), wordAt(y, i), borrow)
		z[i] = big.Word(difference)
	}
	return z[:len(x)], less
}

// Mul returns x * y, unless that is too much work. z must be zero.
func (z *ShortResult) Mul(x, y []big.Word) (_ []big.Word, ok bool) {
	if len(x)*len(y) > shortProducts {
		return nil, false
	}
	for j, factor := range y {
		row, carry := z[j:], uint(0)
		for i, word := range x {
			high, low := bits.Mul(uint(word), uint(factor))
			low, first := bits.Add(low, uint(row[i]), 0)
			low, second := bits.Add(low, carry, 0)
			row[i], carry = big.Word(low), high+first+second
		}
		row[len(x)] = big.Word(carry)
	}
	return z[:len(x)+len(y)], true
}

// shiftWordsLeft stores x << n in z, for n below the size of a word, and returns what is left over.
func shiftWordsLeft(z, x []big.Word, n uint) (carry big.Word) {
	for i, word := range x {
		z[i], carry = word<<(n&63)|carry, word>>1>>(^n&63)
	}
	return carry
}

// ShiftLeft returns x << n, unless that is too long. z must be zero.
func (z *ShortResult) ShiftLeft(x []big.Word, n uint) (_ []big.Word, ok bool) {
	skipped := n / bits.UintSize
	if skipped+uint(len(x)) >= uint(len(z)) {
		return nil, false
	}
	top := skipped + uint(len(x))
	z[top] = shiftWordsLeft(z[skipped:], x, n%bits.UintSize)
	return z[:top+1], true
}

// ShiftRight returns x >> n.
func (z *ShortResult) ShiftRight(x []big.Word, n uint) []big.Word {
	x = x[min(n/bits.UintSize, uint(len(x))):]
	for i, word := range x {
		z[i] = word>>(n&63) | big.Word(wordAt(x, i+1))<<1<<(^n&63)
	}
	return z[:len(x)]
}

// DivMod returns x / y in z and x % y in rest, for y > 0, unless that is too much work. It is schoolbook long division.
func (z *ShortResult) DivMod(rest *ShortResult, x, y []big.Word) (quotient, remainder []big.Word, ok bool) {
	n, digits := len(y), len(x)-len(y)+1
	if digits <= 0 {
		return nil, rest[:copy(rest[:], x)], true
	} else if n*(digits-1) > shortProducts {
		return nil, nil, false
	}
	// With the divisor's top bit set, a digit that is guessed from the top words is at most 2 too large.
	var room [ShortWords]big.Word
	shift, divisor := uint(bits.LeadingZeros(uint(y[n-1]))), room[:n]
	shiftWordsLeft(divisor, y, shift)
	rest[len(x)] = shiftWordsLeft(rest[:], x, shift)
	for j := digits - 1; j >= 0; j-- {
		part, digit := rest[j:j+n+1], ^uint(0)
		if part[n] < divisor[n-1] {
			digit, _ = bits.Div(uint(part[n]), uint(part[n-1]), uint(divisor[n-1]))
		}
		for negative := subtractMultiple(part, divisor, digit); negative; digit-- {
			negative = !addBack(part, divisor)
		}
		z[j] = big.Word(digit)
	}
	for i := range n {
		rest[i] = rest[i]>>(shift&63) | rest[i+1]<<1<<(^shift&63)
	}
	return z[:digits], rest[:n], true
}

// subtractMultiple takes y * digit from x, which is one word longer, and reports whether that has wrapped around.
func subtractMultiple(x, y []big.Word, digit uint) bool {
	var carry uint
	for i, word := range y {
		high, low := bits.Mul(uint(word), digit)
		low, first := bits.Add(low, carry, 0)
		low, second := bits.Sub(uint(x[i]), low, 0)
		x[i], carry = big.Word(low), high+first+second
	}
	top, borrow := bits.Sub(uint(x[len(y)]), carry, 0)
	x[len(y)] = big.Word(top)
	return borrow != 0
}

// addBack adds y to x, and reports whether that has wrapped around.
func addBack(x, y []big.Word) bool {
	var sum, carry uint
	for i := range x {
		sum, carry = bits.Add(uint(x[i]), wordAt(y, i), carry)
		x[i] = big.Word(sum)
	}
	return carry != 0
}
