package text

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// equalBytes has the high bit set in each byte of word that is c.
func equalBytes(word uint64, c byte) uint64 {
	word ^= lowBits * uint64(c)
	return ^(word&^highBits + ^uint64(highBits) | word) & highBits
}

// Index is strings.Index, but finds a byte that is near without setting up a vector search.
func Index(s, needle string) int {
	if len(needle) != 1 {
		return strings.Index(s, needle)
	}
	if len(s) < 8 {
		for i := range len(s) {
			if s[i] == needle[0] {
				return i
			}
		}
		return -1
	}
	if found := equalBytes(binary.LittleEndian.Uint64([]byte(s[:8])), needle[0]); found != 0 {
		return bits.TrailingZeros64(found) / 8
	}
	return strings.IndexByte(s, needle[0])
}

// IndexLineEnd returns the offset of the first carriage return or line feed in s, or -1.
func IndexLineEnd(s string) int {
	i := 0
	for ; i+8 <= len(s); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		if found := equalBytes(word, '\n') | equalBytes(word, '\r'); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for ; i < len(s); i++ {
		if s[i] == '\n' || s[i] == '\r' {
			return i
		}
	}
	return -1
}

// LastIndex is strings.LastIndex, which reads a byte at a time, sped up by
// ruling out blocks with the vectorized forward search.
func LastIndex(s, needle string) int {
	const firstBlock, largestBlock = 64, 1024
	for block := firstBlock; ; block = min(2*block, largestBlock) {
		step := max(block, len(needle))
		start := max(len(s)-len(needle)-step, 0)
		if start == 0 || strings.Contains(s[start:], needle) {
			if i := strings.LastIndex(s[start:], needle); i >= 0 {
				return start + i
			}
			return -1
		}
		s = s[:start+len(needle)-1]
	}
}
