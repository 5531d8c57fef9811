package text

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Split emits the parts of s around its first limit occurrences of sep, which
// must not be empty. A negative limit means all.
func Split(s, sep string, limit int, emit func(string)) {
	for ; limit != 0; limit-- {
		i := Index(s, sep)
		if i < 0 {
			break
		}
		emit(s[:i])
		s = s[i+len(sep):]
	}
	emit(s)
}

// RSplit is like Split but works, and emits, from the right.
func RSplit(s, sep string, limit int, emit func(string)) {
	for ; limit != 0; limit-- {
		i := LastIndex(s, sep)
		if i < 0 {
			break
		}
		emit(s[i+len(sep):])
		s = s[:i]
	}
	emit(s)
}

// Fields emits the first limit words of s and then the rest. A negative limit means all.
func (k Kind) Fields(s string, limit int, emit func(string)) {
	for ; ; limit-- {
		if s = s[k.spaceRun(s, true):]; s == "" {
			return
		}
		end := len(s)
		if limit != 0 {
			end = k.wordEnd(s)
		}
		emit(s[:end])
		s = s[end:]
	}
}

// RFields is like Fields but works, and emits, from the right.
func (k Kind) RFields(s string, limit int, emit func(string)) {
	for ; ; limit-- {
		if s = s[:k.lastSpaceRun(s, true)]; s == "" {
			return
		}
		start := 0
		if limit != 0 {
			start = k.lastSpaceRun(s, false)
		}
		emit(s[start:])
		s = s[:start]
	}
}

// Lines emits the lines of s.
func (k Kind) Lines(s string, keepEnds bool, emit func(string)) {
	for s != "" {
		end, next := k.lineBreak(s)
		if keepEnds {
			end = next
		}
		emit(s[:end])
		s = s[next:]
	}
}

// lineBreak returns where the first line break of s starts and ends, or the length of s twice.
func (k Kind) lineBreak(s string) (start, end int) {
	for i := plainWords(s); i < len(s); i++ {
		switch c := s[i]; {
		case ' ' <= c && c < utf8.RuneSelf:
		case c == '\r' && strings.HasPrefix(s[i+1:], "\n"):
			return i, i + 2
		case c == '\r' || c == '\n':
			return i, i + 1
		case k != Bytes && utf8.RuneStart(c):
			if r, size := wtf8.Decode(s[i:]); ucd.IsLinebreak(r) {
				return i, i + size
			}
		}
	}
	return len(s), len(s)
}

// plainWords returns how many bytes of s, eight at a time, are ASCII from the space on.
func plainWords(s string) (n int) {
	const spaces, highs = 0x2020202020202020, 0x8080808080808080
	for ; n+8 <= len(s); n += 8 {
		if word := binary.LittleEndian.Uint64([]byte(s[n : n+8])); (word|(word-spaces))&highs != 0 {
			break
		}
	}
	return n
}

// Sides selects the ends of a string.
type Sides uint8

// The ends of a string.
const (
	Left Sides = 1 << iota
	Right
	Both = Left | Right
)

// Match reports whether s has affix at the side, which is Left or Right.
func (side Sides) Match(s, affix string) bool {
	if len(affix) > len(s) {
		return false
	} else if side == Right {
		s = s[len(s)-len(affix):]
	}
	return affix == "" || s[0] == affix[0] && s[:len(affix)] == affix
}

// StripSpace removes white space from the given sides of s.
func (k Kind) StripSpace(s string, sides Sides) string {
	if sides&Left != 0 && s != "" && maySpace(s[0]) {
		s = s[k.spaceRun(s, true):]
	}
	if sides&Right != 0 && s != "" && maySpace(s[len(s)-1]) {
		s = s[:k.lastSpaceRun(s, true)]
	}
	return s
}

// maySpace reports whether c can be a byte of a white space character.
func maySpace(c byte) bool { return int8(c) <= ' ' }

// Strip removes the characters in chars from the given sides of s.
func (k Kind) Strip(s, chars string, sides Sides) string {
	for sides&Left != 0 && s != "" {
		_, size := k.First(s)
		if Index(chars, s[:size]) < 0 {
			break
		}
		s = s[size:]
	}
	for sides&Right != 0 && s != "" {
		_, size := k.Last(s)
		if Index(chars, s[len(s)-size:]) < 0 {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}
