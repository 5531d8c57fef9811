// Package text holds the algorithms that str, bytes and bytearray share,
// written once over Go strings. Results may share memory with arguments.
package text

import (
	"unicode/utf8"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A Kind says how a Go string divides into characters, and how they are classified.
type Kind uint8

const (
	// Bytes is the content of bytes or bytearray: only ASCII has case or is white space.
	Bytes Kind = iota
	// ASCIIStr is a str known to be ASCII, so that each byte is a character.
	ASCIIStr
	// Str is any str, encoded as package wtf8 describes.
	Str
)

// View returns a string that shares the memory of b.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// StartsWithin reports whether s shares its first byte with memory.
func StartsWithin(s string, memory []byte) bool {
	return uintptr(unsafe.Pointer(unsafe.StringData(s)))-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) < uintptr(len(memory))
}

// Len returns the number of characters in s.
func (k Kind) Len(s string) int {
	if k == Str {
		return wtf8.Count(s)
	}
	return len(s)
}

// First returns the first character of s, which must not be empty, and its size.
func (k Kind) First(s string) (r rune, size int) {
	if s[0] < utf8.RuneSelf || k != Str {
		return rune(s[0]), 1
	}
	return wtf8.Decode(s)
}

// Last returns the last character of s, which must not be empty, and its size.
func (k Kind) Last(s string) (r rune, size int) {
	if c := s[len(s)-1]; c < utf8.RuneSelf || k != Str {
		return rune(c), 1
	}
	return wtf8.DecodeLast(s)
}

// The ASCII white space of each kind, as a set of bits.
const (
	byteSpaces uint64 = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r'
	strSpaces         = byteSpaces | 1<<0x1C | 1<<0x1D | 1<<0x1E | 1<<0x1F
)

func (k Kind) isASCIISpace(c byte) bool {
	spaces := strSpaces
	if k == Bytes {
		spaces = byteSpaces
	}
	return c <= ' ' && spaces>>(c&63)&1 != 0
}

func (k Kind) isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return k.isASCIISpace(byte(r))
	}
	return k == Str && ucd.IsSpace(r)
}

// spaceRun returns how many leading bytes of s are white space, or are not.
func (k Kind) spaceRun(s string, space bool) int {
	for i := 0; i < len(s); {
		if c := s[i]; c < utf8.RuneSelf {
			if k.isASCIISpace(c) != space {
				return i
			}
			i++
			continue
		}
		r, size := k.First(s[i:])
		if k.isSpace(r) != space {
			return i
		}
		i += size
	}
	return len(s)
}

// lastSpaceRun returns the offset from which all of s is white space, or none of it is.
func (k Kind) lastSpaceRun(s string, space bool) int {
	for s != "" {
		if c := s[len(s)-1]; c < utf8.RuneSelf {
			if k.isASCIISpace(c) != space {
				break
			}
			s = s[:len(s)-1]
			continue
		}
		r, size := k.Last(s)
		if k.isSpace(r) != space {
			break
		}
		s = s[:len(s)-size]
	}
	return len(s)
}
