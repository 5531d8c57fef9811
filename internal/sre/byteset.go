package sre

import (
	"math/bits"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A byteSet says what may come next in a subject: some bytes, and perhaps its end.
type byteSet struct {
	bits [4]uint64
	end  bool
}

func (s *byteSet) add(b byte)      { s.bits[b>>6] |= 1 << (b & 63) }
func (s *byteSet) has(b byte) bool { return s.bits[b>>6]>>(b&63)&1 != 0 }

// admits reports whether what comes at pos is in the set.
func (s *byteSet) admits(text string, pos int) bool {
	if uint(pos) < uint(len(text)) {
		return s.has(text[pos])
	}
	return s.end
}

func (s byteSet) union(other byteSet) byteSet {
	for i, word := range other.bits {
		s.bits[i] |= word
	}
	s.end = s.end || other.end
	return s
}

func (s byteSet) sharesByte(other byteSet) bool {
	for i, word := range other.bits {
		if s.bits[i]&word != 0 {
			return true
		}
	}
	return false
}

// only returns the set's sole member.
func (s byteSet) only() (b byte, ok bool) {
	count := 0
	for i, word := range s.bits {
		if word != 0 {
			b = byte(i*64 + bits.TrailingZeros64(word))
			count += bits.OnesCount64(word)
		}
	}
	return b, count == 1 && !s.end
}

// Verdicts on the byte that starts a character.
const (
	rejected = iota
	accepted
	undecided // a multi-byte character, which must be decoded
)

// A class matches one character, deciding by its first byte where it can.
type class struct {
	verdicts [256]uint8
	test     charTest
	starts   byteSet
	// When a class rejects one byte value and accepts the others, a run ends at the next stop.
	hasStop bool
	stop    byte
	plain   bool // it has no stop, and no verdict is undecided
}

func newClass(test charTest, enc Encoding) *class {
	c := &class{test: test}
	rejects := 0
	for b := range c.verdicts {
		switch {
		case enc == UTF8 && b >= utf8.RuneSelf:
			if !utf8.RuneStart(byte(b)) {
				continue
			}
			c.verdicts[b] = undecided
		case test(rune(b)):
			c.verdicts[b] = accepted
		default:
			rejects++
			c.stop = byte(b)
			continue
		}
		c.starts.add(byte(b))
	}
	c.hasStop = enc == Narrow && rejects == 1
	c.plain = enc == Narrow && !c.hasStop
	return c
}

// width returns the size of the character at pos if it is a member, and otherwise 0.
func (c *class) width(text string, pos int) int {
	if uint(pos) >= uint(len(text)) {
		return 0
	}
	if verdict := c.verdicts[text[pos]]; verdict != undecided {
		return int(verdict)
	}
	return c.decodedWidth(text[pos:])
}

func (c *class) decodedWidth(text string) int {
	if r, size := wtf8.Decode(text); c.test(r) {
		return size
	}
	return 0
}
