package numfmt

import (
	"math"
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/text"
)

// Most numbers in text have few digits, and integer arithmetic converts them exactly.

// A Short is a decimal with no sign or exponent, and at most 18 digits.
type Short struct {
	Digits   uint64
	Decimals int // how many of them follow the point
}

// ScanShort reads the digits that start s, and any point and digits after those. It returns
// their size, or 0 if there are none or too many.
func ScanShort(s string) (n Short, size int) {
	const mostDigits = 18
	for ; size < len(s) && s[size]-'0' < 10; size++ {
		n.Digits = n.Digits*10 + uint64(s[size]-'0')
	}
	whole := size
	if whole > 0 && size+1 < len(s) && s[size] == '.' && s[size+1]-'0' < 10 {
		for size++; size < len(s) && s[size]-'0' < 10; size++ {
			n.Digits = n.Digits*10 + uint64(s[size]-'0')
		}
		n.Decimals = size - whole - 1
	}
	if whole+n.Decimals > mostDigits {
		return n, 0
	}
	return n, size
}

// Float returns the nearest float, if one division of exact operands gives it.
func (n Short) Float() (_ float64, ok bool) {
	return float64(int64(n.Digits)) / float64(int64(text.PowersOfTen[n.Decimals])), n.Digits <= 1<<53
}

func (n Short) append(dst []byte) []byte {
	count := max(text.CountDigits(n.Digits), n.Decimals+1)
	if dst = text.AppendDigits(dst, n.Digits, count); n.Decimals == 0 {
		return dst
	}
	dst = append(dst, 0)
	point := len(dst) - 1 - n.Decimals
	for i := len(dst) - 1; i > point; i-- {
		dst[i] = dst[i-1]
	}
	dst[point] = '.'
	return dst
}

// shortest returns the repr of f, which is not negative, if that has no exponent and few decimals.
// No two decimals of 15 digits are the same float, so one that reads back as f is the right one.
func shortest(f float64) (n Short, ok bool) {
	const decimals, scale = 6, 1e6
	if !(1e-4 <= f && f < 1e9) {
		return n, f == 0
	}
	n = Short{uint64(int64(f*scale + 0.5)), decimals}
	if float64(int64(n.Digits))/scale != f {
		return n, false
	}
	for n.Decimals > 0 && n.Digits%10 == 0 {
		n = Short{n.Digits / 10, n.Decimals - 1}
	}
	return n, true
}

// rounded returns f, which is not negative, to so many decimals, if the result is short.
func rounded(f float64, decimals int) (_ Short, ok bool) {
	const fractionBits, bias = 52, 1023
	word := math.Float64bits(f)
	shift := uint(bias + fractionBits - word>>fractionBits) // f is its mantissa over 2**shift
	if decimals >= len(text.PowersOfTen) || shift-1 >= 63 {
		return Short{0, decimals}, f == 0 && decimals < len(text.PowersOfTen)
	}
	high, low := bits.Mul64(word&(1<<fractionBits-1)|1<<fractionBits, text.PowersOfTen[decimals])
	digits, rest := high<<(64-shift)|low>>shift, low<<(64-shift)
	if rest|digits&1 > 1<<63 { // a tie goes to the even neighbour
		digits++
	}
	return Short{digits, decimals}, high>>(shift-1) == 0
}
