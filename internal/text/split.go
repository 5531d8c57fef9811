package text

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A Span is where a part of a string starts and ends.
type Span struct{ Start, End int }

// wordFrom returns up to eight bytes of s from i on, and letters in place of those that are missing.
func wordFrom(s string, i int) uint64 {
	if i+8 <= len(s) {
		return wordAt(s, i)
	}
	return lastWord(s, i)
}

func lastWord(s string, i int) uint64 {
	word := uint64('x' * lowBits)
	if have := uint(len(s)-i) * 8; len(s) >= 8 {
		return wordAt(s, len(s)-8)>>(64-have) | word<<have
	}
	for j := len(s) - 1; j >= i; j-- {
		word = word<<8 | uint64(s[j])
	}
	return word
}

// bytesBelow has the high bit set in each byte of word that is less than the ASCII character c.
func bytesBelow(word uint64, c byte) uint64 {
	return ^(word&^highBits + lowBits*uint64(0x80-c) | word) & highBits
}

// leadBytes has the high bit set in each byte of word that starts a character beyond ASCII.
func (k Kind) leadBytes(word uint64) uint64 {
	if k != Str {
		return 0
	}
	return word & (word << 1) & highBits
}

// Split appends the parts of s around its first limit occurrences of sep, which
// must not be empty. A negative limit means all.
func Split(parts []Span, s, sep string, limit int) []Span {
	start := 0
	if len(sep) == 1 && limit < 0 {
		for i := 0; i < len(s); i += 8 {
			for found := equalBytes(wordFrom(s, i), sep[0]); found != 0; found &= found - 1 {
				if end := i + bits.TrailingZeros64(found)/8; end < len(s) {
					parts, start = append(parts, Span{start, end}), end+1
				}
			}
		}
		limit = 0
	}
	for ; limit != 0; limit-- {
		i := Index(s[start:], sep)
		if i < 0 {
			break
		}
		parts, start = append(parts, Span{start, start + i}), start+i+len(sep)
	}
	return append(parts, Span{start, len(s)})
}

// RSplit is like Split but works, and appends, from the right.
func RSplit(parts []Span, s, sep string, limit int) []Span {
	for ; limit != 0; limit-- {
		i := LastIndex(s, sep)
		if i < 0 {
			break
		}
		parts, s = append(parts, Span{i + len(sep), len(s)}), s[:i]
	}
	return append(parts, Span{0, len(s)})
}

// Fields appends the first limit words of s and then the rest. A negative limit means all.
func (k Kind) Fields(parts []Span, s string, limit int) []Span {
	start := 0
	for i := 0; i < len(s) && limit != 0; i += 8 {
		word := wordFrom(s, i)
		for found := bytesBelow(word, ' '+1) | k.leadBytes(word); found != 0 && limit != 0; found &= found - 1 {
			end, size := i+bits.TrailingZeros64(found)/8, 1
			if s[end] != ' ' {
				var r rune
				if r, size = k.First(s[end:]); !k.isSpace(r) {
					continue
				}
			}
			if end > start {
				parts, limit = append(parts, Span{start, end}), limit-1
			}
			start = end + size
		}
	}
	if limit == 0 {
		start += k.spaceRun(s[start:], true)
	}
	if start < len(s) {
		parts = append(parts, Span{start, len(s)})
	}
	return parts
}

// RFields is like Fields but works, and appends, from the right.
func (k Kind) RFields(parts []Span, s string, limit int) []Span {
	for ; ; limit-- {
		if s = s[:k.lastSpaceRun(s, true)]; s == "" {
			return parts
		}
		start := 0
		if limit != 0 {
			start = k.lastSpaceRun(s, false)
		}
		parts, s = append(parts, Span{start, len(s)}), s[:start]
	}
}

// Lines appends the lines of s.
func (k Kind) Lines(parts []Span, s string, keepEnds bool) []Span {
	start := 0
	for i := 0; i < len(s); i += 8 {
		word := wordFrom(s, i)
		for found := bytesBelow(word, ' ') | k.leadBytes(word); found != 0; found &= found - 1 {
			end := i + bits.TrailingZeros64(found)/8
			if next := end + k.lineBreak(s[end:]); next > end && end >= start {
				if keepEnds {
					end = next
				}
				parts, start = append(parts, Span{start, end}), next
			}
		}
	}
	if start < len(s) {
		parts = append(parts, Span{start, len(s)})
	}
	return parts
}

// lineBreak returns the size of the line break that starts s, or 0.
func (k Kind) lineBreak(s string) int {
	switch c := s[0]; {
	case c == '\r' && strings.HasPrefix(s[1:], "\n"):
		return 2
	case c == '\r' || c == '\n':
		return 1
	case k != Bytes && utf8.RuneStart(c):
		if r, size := wtf8.Decode(s); ucd.IsLinebreak(r) {
			return size
		}
	}
	return 0
}
