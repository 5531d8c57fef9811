package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
)

// Size returns base + count*each, or math.MaxInt if that overflows. No argument may be negative.
func Size(base, count, each int) int {
	high, low := bits.Mul64(uint64(count), uint64(each))
	if high != 0 || low > uint64(math.MaxInt-base) {
		return math.MaxInt
	}
	return base + int(low)
}

// Count returns the number of non-overlapping occurrences of sub in s, but at
// most limit if that is not negative. The empty string occurs around every character.
func (k Kind) Count(s, sub string, limit int) int {
	if limit < 0 {
		limit = math.MaxInt
	}
	if sub == "" {
		return min(k.Len(s)+1, limit)
	}
	if len(sub) == 1 && limit >= len(s) {
		return strings.Count(s, sub)
	}
	count := 0
	for ; count < limit; count++ {
		i := Index(s, sub)
		if i < 0 {
			break
		}
		s = s[i+len(sub):]
	}
	return count
}

// AppendReplaced appends s to b with the first count occurrences of old replaced.
func (k Kind) AppendReplaced(b []byte, s, old, replacement string, count int) []byte {
	if len(old) == 1 && len(replacement) == 1 {
		b = append(b, s...)
		replaceByte(b[len(b)-len(s):], old[0], replacement[0], count)
		return b
	}
	for n := range count {
		i := Index(s, old)
		if i < 0 {
			break
		}
		if old == "" && n > 0 {
			_, i = k.First(s)
		}
		b = append(append(b, s[:i]...), replacement...)
		s = s[i+len(old):]
	}
	return append(b, s...)
}

func replaceByte(b []byte, old, replacement byte, count int) {
	i := 0
	for ; count >= len(b) && i+8 <= len(b); i += 8 {
		word := binary.LittleEndian.Uint64(b[i:])
		binary.LittleEndian.PutUint64(b[i:], word^equalBytes(word, old)>>7*uint64(old^replacement))
	}
	for ; i < len(b) && count > 0; i++ {
		if b[i] == old {
			b[i], count = replacement, count-1
		}
	}
}

// AppendRepeated appends count copies of s to b.
func AppendRepeated(b []byte, s string, count int) []byte {
	if count <= 0 {
		return b
	}
	if len(s) == 1 && count <= 16 {
		for range count {
			b = append(b, s[0])
		}
		return b
	}
	start, size := len(b), len(s)*count
	for b = append(b, s...); len(b)-start < size; {
		done := len(b) - start
		b = append(b, b[start:start+min(done, size-done)]...)
	}
	return b
}

// CopyReversed fills dst, which is as long as s, with the bytes of s from last to first.
func CopyReversed(dst []byte, s string) {
	for ; len(s) >= 8; dst, s = dst[8:], s[:len(s)-8] {
		binary.BigEndian.PutUint64(dst, binary.LittleEndian.Uint64([]byte(s[len(s)-8:])))
	}
	for i := range dst {
		dst[i] = s[len(s)-1-i]
	}
}

// Margins divides the padding that brings length up to width between the given sides.
func Margins(length, width int, sides Sides) (left, right int) {
	padding := max(width, length) - length
	switch sides {
	case Left:
		left = padding
	case Both:
		left = padding/2 + padding&width&1
	}
	return left, padding - left
}

// AppendPadded appends s to b between the given numbers of fill characters.
func AppendPadded(b []byte, s, fill string, left, right int) []byte {
	if left > 0 {
		b = AppendRepeated(b, fill, left)
	}
	if b = append(b, s...); right > 0 {
		b = AppendRepeated(b, fill, right)
	}
	return b
}

// AppendZeroFilled appends s to b with zeros inserted after its sign.
func AppendZeroFilled(b []byte, s string, zeros int) []byte {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		b, s = append(b, s[0]), s[1:]
	}
	return AppendPadded(b, s, "0", zeros, 0)
}

// Tabs emits each run of s between tabs, with the number of spaces that the tab after it expands to.
func (k Kind) Tabs(s string, tabSize int, emit func(run string, spaces int)) {
	for {
		run, rest, found := strings.Cut(s, "\t")
		spaces := 0
		if found && tabSize > 0 {
			// A run starts at a tab stop, so earlier ones don't matter.
			column := k.Len(run[strings.LastIndexAny(run, "\r\n")+1:])
			spaces = tabSize - column%tabSize
		}
		if emit(run, spaces); !found {
			return
		}
		s = rest
	}
}

// Put copies s to the start of room and returns the rest. The shortest strings skip the call to memmove.
func Put(room []byte, s string) []byte {
	if len(s) == 1 {
		room[0] = s[0]
	} else {
		copy(room, s)
	}
	return room[len(s):]
}
