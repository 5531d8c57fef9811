// Package wtf8 reads and writes the encoding of Python strings: UTF-8 in which
// every surrogate is encoded on its own as three bytes, even next to its pair.
//
// Go's range loop and unicode/utf8 reject those three bytes. The decoders here
// expect well-formed input; given anything else they return meaningless code
// points, but stay in bounds and make progress.
package wtf8

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"
)

// highBits has the top bit of each byte of a word set.
const highBits = 0x8080808080808080

// Decode returns the first code point of s, which must not be empty, and its size in bytes.
func Decode(s string) (r rune, size int) {
	if s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	return decodeMultibyte(s)
}

func decodeMultibyte(s string) (r rune, size int) {
	switch c := rune(s[0]); {
	case c < 0xE0 && len(s) >= 2:
		return c&0x1F<<6 | rune(s[1]&0x3F), 2
	case c < 0xF0 && len(s) >= 3:
		return c&0x0F<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	case len(s) >= 4:
		return min(c&0x07<<18|rune(s[1]&0x3F)<<12|rune(s[2]&0x3F)<<6|rune(s[3]&0x3F), utf8.MaxRune), 4
	}
	return utf8.RuneError, 1
}

// DecodeLast returns the last code point of s, which must not be empty, and its size in bytes.
func DecodeLast(s string) (r rune, size int) {
	start := len(s) - 1
	for start > 0 && !utf8.RuneStart(s[start]) {
		start--
	}
	r, _ = Decode(s[start:])
	return r, len(s) - start
}

// Append appends the encoding of r, which may be a surrogate, to b.
func Append(b []byte, r rune) []byte {
	if uint32(r) < utf8.RuneSelf {
		return append(b, byte(r))
	}
	return appendMultibyte(b, r)
}

func appendMultibyte(b []byte, r rune) []byte {
	if uint32(r) < 0x800 {
		return append(b, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
	} else if uint32(r) <= 0xFFFF {
		return append(b, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(b, r)
}

// FromRune returns the string that holds only r.
func FromRune(r rune) string {
	var buf [utf8.UTFMax]byte
	return string(Append(buf[:0], r))
}

// Runes returns an iterator over the byte offsets and code points of s.
func Runes(s string) func(yield func(int, rune) bool) {
	return func(yield func(int, rune) bool) {
		for i := 0; i < len(s); {
			r, size := Decode(s[i:])
			if !yield(i, r) {
				return
			}
			i += size
		}
	}
}

// IsSurrogate reports whether r is in the range U+D800 to U+DFFF.
func IsSurrogate(r rune) bool { return r&^0x7FF == 0xD800 }

// wordAt returns eight bytes of s, which has that many from i.
func wordAt(s string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// countHighBits adds up by a product, as not every processor has an instruction that counts bits.
func countHighBits(w uint64) int { return int(w & highBits >> 7 * (highBits >> 7) >> 56) }

// starts counts the bytes of w that begin a code point.
func starts(w uint64) int { return 8 - countHighBits(w&^(w<<1)) }

// Count returns the number of code points in s.
func Count(s string) int {
	n := ASCIIPrefix(s)
	i := n
	for ; i+8 <= len(s); i += 8 {
		n += starts(wordAt(s, i))
	}
	for ; i < len(s); i++ {
		if utf8.RuneStart(s[i]) {
			n++
		}
	}
	return n
}

// findStart counts the bytes of w that begin a code point. If there are more than n, it also returns the index of the one that n precede.
func findStart(w uint64, n int) (index, count int) {
	const lowBits = highBits >> 7
	sums := (^w | w<<1) >> 7 & lowBits * lowBits // each byte counts those up to itself
	return bits.TrailingZeros64((sums+uint64(0x7F-n)*lowBits)&highBits) / 8, int(sums >> 56)
}

// Offset returns the byte offset of code point number n of s, or len(s) if there is none.
func Offset(s string, n int) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		index, count := findStart(wordAt(s, i), n)
		if n < count {
			return i + index
		}
		n -= count
	}
	for ; i < len(s); i++ {
		if utf8.RuneStart(s[i]) {
			if n == 0 {
				break
			}
			n--
		}
	}
	return i
}

// OffsetFromEnd returns the byte offset of the last n code points of s.
func OffsetFromEnd(s string, n int) int {
	i := len(s)
	for ; n > 0 && i >= 8; i -= 8 {
		index, count := findStart(bits.ReverseBytes64(wordAt(s, i-8)), n-1)
		if n <= count {
			return i - 1 - index
		}
		n -= count
	}
	for n > 0 && i > 0 {
		if i--; utf8.RuneStart(s[i]) {
			n--
		}
	}
	return i
}

// ASCIIPrefix returns the number of ASCII bytes at the start of s.
func ASCIIPrefix(s string) int {
	i := 0
	if len(s) < 8 {
		for i < len(s) && s[i] < utf8.RuneSelf {
			i++
		}
		return i
	}
	for i+32 <= len(s) && (wordAt(s, i)|wordAt(s, i+8)|wordAt(s, i+16)|wordAt(s, i+24))&highBits == 0 {
		i += 32
	}
	for last := len(s) - 8; ; i += 8 {
		i = min(i, last) // the last word overlaps the one before it
		if high := wordAt(s, i) & highBits; high != 0 || i == last {
			return i + bits.TrailingZeros64(high)/8
		}
	}
}

// IsASCII reports whether s holds only ASCII.
func IsASCII(s string) bool { return ASCIIPrefix(s) == len(s) }

// IndexSurrogate returns the byte offset of the first surrogate in s, or -1.
func IndexSurrogate(s string) int {
	for i := 0; ; i++ {
		skip := strings.IndexByte(s[i:], 0xED)
		if skip < 0 {
			return -1
		}
		i += skip
		if i+1 < len(s) && s[i+1] >= 0xA0 {
			return i
		}
	}
}

// HasSurrogate reports whether s holds a surrogate, and so is not valid UTF-8.
func HasSurrogate(s string) bool { return IndexSurrogate(s) >= 0 }

// complete is the state between characters. State 0 has met a fault.
const complete = 6

// transitions is an automaton for UTF-8. A state is a shift, by which a byte's entry yields the next state.
var transitions = sync.OnceValue(func() (table *[256]uint64) {
	const needsOne, needsTwo, needsThree, afterE0, afterED, afterF0, afterF4 = 12, 18, 24, 30, 36, 42, 48
	table = new([256]uint64)
	for _, step := range [...]struct{ from, first, last, to int }{
		{complete, 0, 0x7F, complete}, {complete, 0xC2, 0xDF, needsOne},
		{complete, 0xE0, 0xE0, afterE0}, {complete, 0xE1, 0xEC, needsTwo}, {complete, 0xED, 0xED, afterED}, {complete, 0xEE, 0xEF, needsTwo},
		{complete, 0xF0, 0xF0, afterF0}, {complete, 0xF1, 0xF3, needsThree}, {complete, 0xF4, 0xF4, afterF4},
		{needsOne, 0x80, 0xBF, complete}, {needsTwo, 0x80, 0xBF, needsOne}, {needsThree, 0x80, 0xBF, needsTwo},
		{afterE0, 0xA0, 0xBF, needsOne}, {afterED, 0x80, 0x9F, needsOne}, {afterF0, 0x90, 0xBF, needsTwo}, {afterF4, 0x80, 0x8F, needsTwo},
	} {
		for b := step.first; b <= step.last; b++ {
			table[b] |= uint64(step.to) << step.from
		}
	}
	return table
})

// CountValid reports whether s is UTF-8, which has no surrogates, and if so counts its code points.
// On text beyond ASCII it is several times as fast as utf8.ValidString, having no branches to guess.
func CountValid(s string) (count int, valid bool) {
	table, state, i := transitions(), uint64(complete), 0
	for ; i+8 <= len(s); i += 8 {
		w := wordAt(s, i)
		if count += starts(w); w&highBits != 0 || state&63 != complete {
			state = table[byte(w>>8)] >> (table[byte(w)] >> (state & 63) & 63)
			state = table[byte(w>>24)] >> (table[byte(w>>16)] >> (state & 63) & 63)
			state = table[byte(w>>40)] >> (table[byte(w>>32)] >> (state & 63) & 63)
			state = table[byte(w>>56)] >> (table[byte(w>>48)] >> (state & 63) & 63)
		}
	}
	for ; i < len(s); i++ {
		if state = table[s[i]] >> (state & 63); utf8.RuneStart(s[i]) {
			count++
		}
	}
	return count, state&63 == complete
}

// CountHighBytes returns how many bytes of s are not ASCII.
func CountHighBytes(s string) (n int) {
	i := ASCIIPrefix(s)
	for ; i+8 <= len(s); i += 8 {
		n += countHighBits(wordAt(s, i))
	}
	for ; i < len(s); i++ {
		n += int(s[i] >> 7)
	}
	return n
}
