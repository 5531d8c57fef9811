package text

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

const lowBits, highBits = 0x0101010101010101, 0x8080808080808080

// equalBytes has the high bit set in each byte of word that is c.
func equalBytes(word uint64, c byte) uint64 {
	word ^= lowBits * uint64(c)
	return ^(word&^highBits + ^uint64(highBits) | word) & highBits
}

// Index is strings.Index, but finds what is near without setting up a vector search.
func Index(s, needle string) int {
	const near = 256
	if len(needle) == 1 {
		if i := Until(s, needle[0]); i < len(s) {
			return i
		}
		return -1
	}
	places := len(s) - len(needle) + 1
	if places < 8 || needle == "" || len(needle) > 32 {
		return strings.Index(s, needle)
	}
	last := len(needle) - 1
	firsts, lasts := lowBits*uint64(needle[0]), lowBits*uint64(needle[last])
	for i := 0; i < min(places, near); i += 8 {
		at := min(i, places-8) // the last word overlaps the one before it
		for found := equalBytes((wordAt(s, at)^firsts)|(wordAt(s, at+last)^lasts), 0); found != 0; found &= found - 1 {
			if start := at + bits.TrailingZeros64(found)/8; s[start:start+last] == needle[:last] {
				return start
			}
		}
	}
	if places > near {
		if i := strings.Index(s[near:], needle); i >= 0 {
			return near + i
		}
	}
	return -1
}

// wordAt returns the eight bytes of s from i on, which must exist.
func wordAt(s string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

// Until returns the offset of the first c in s, or its length.
func Until(s string, c byte) int {
	if len(s) < 8 {
		for i := range len(s) {
			if s[i] == c {
				return i
			}
		}
		return len(s)
	}
	if found := equalBytes(wordAt(s, 0), c); found != 0 {
		return bits.TrailingZeros64(found) / 8
	}
	second := min(8, len(s)-8)
	if found := equalBytes(wordAt(s, second), c); found != 0 || len(s) <= 16 {
		return second + bits.TrailingZeros64(found)/8
	}
	if i := strings.IndexByte(s[16:], c); i >= 0 {
		return 16 + i
	}
	return len(s)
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
	if len(needle) == 1 {
		for near := len(s) - firstBlock; len(s) >= 8 && len(s) > near; s = s[:len(s)-8] {
			if found := equalBytes(wordAt(s, len(s)-8), needle[0]); found != 0 {
				return len(s) - 1 - bits.LeadingZeros64(found)/8
			}
		}
		if len(s) < 8 {
			return strings.LastIndexByte(s, needle[0])
		}
	}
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
