package sre

import (
	"math"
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

// without returns the bytes of s that other lacks.
func (s byteSet) without(other byteSet) (rest byteSet) {
	for i, word := range other.bits {
		rest.bits[i] = s.bits[i] &^ word
	}
	return rest
}

func (s byteSet) otherBytes() byteSet { return everyByte.without(s) }

func (s byteSet) count() (n int) {
	for _, word := range s.bits {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s byteSet) members() (list []byte) {
	for i, word := range s.bits {
		for ; word != 0; word &= word - 1 {
			list = append(list, byte(i*64+bits.TrailingZeros64(word)))
		}
	}
	return list
}

// rows returns, for each value of an ASCII member's low half, a bit for its high half.
func (s byteSet) rows() (rows [16]byte) {
	for _, b := range s.members() {
		rows[b&15] |= 1 << (b >> 4)
	}
	return rows
}

var (
	everyByte  = byteSet{bits: [4]uint64{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}}
	asciiOrEnd = byteSet{bits: [4]uint64{math.MaxUint64, math.MaxUint64}, end: true}
)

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
	narrow   byteSet // the members that are one byte long
	// takesAllWide says that every longer character is a member.
	takesAllWide bool
	// When a class rejects one byte value and accepts the others, a run ends at the next stop.
	hasStop bool
	stop    byte
	plain   bool // it has no stop, and no verdict is undecided
}

// newClass is told whether the test may tell characters beyond ASCII apart.
func newClass(test charTest, enc Encoding, discerns bool) *class {
	c := &class{test: test, takesAllWide: enc == UTF8 && !discerns && test(utf8.RuneSelf)}
	rejects := 0
	for b := range c.verdicts {
		switch {
		case enc == UTF8 && b >= utf8.RuneSelf:
			if !utf8.RuneStart(byte(b)) || !discerns && !c.takesAllWide {
				continue
			}
			c.verdicts[b] = undecided
		case test(rune(b)):
			c.verdicts[b] = accepted
			c.narrow.add(byte(b))
		default:
			rejects++
			c.stop = byte(b)
			continue
		}
		c.starts.add(byte(b))
	}
	c.hasStop = enc == Narrow && rejects == 1
	c.plain = c.isNarrow() && !c.hasStop
	return c
}

// isNarrow reports whether every member is one byte long.
func (c *class) isNarrow() bool { return c.narrow == c.starts }

// bytes returns the bytes that only members hold.
func (c *class) bytes() byteSet {
	if c.takesAllWide {
		return c.narrow.union(asciiOrEnd.otherBytes())
	}
	return c.narrow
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
