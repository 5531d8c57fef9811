package text

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A Case is a conversion of letter case.
type Case uint8

// The conversions, named for their methods.
const (
	Lower Case = iota
	Upper
	CaseFold
	SwapCase
	Capitalize
	Title
)

const caseBit = 'a' - 'A'

func isASCIILetter(c byte) bool { return (c|caseBit)-'a' < 26 }

// AppendCase appends s to b, converted.
func (k Kind) AppendCase(b []byte, s string, conversion Case) []byte {
	start := len(b)
	switch {
	case k != Str:
		b = append(b, s...)
	case conversion <= CaseFold:
		b = appendConvertedBeyondASCII(b, s, conversion)
	case conversion == Capitalize && s != "" && s[0] < utf8.RuneSelf:
		b = appendConvertedBeyondASCII(b, s, Lower)
	default:
		return appendUnicodeCase(b, s, conversion)
	}
	convertASCII(b[start:], conversion)
	return b
}

// appendConvertedBeyondASCII appends s in lower, upper or folded case, but copies ASCII as it is.
func appendConvertedBeyondASCII(b []byte, s string, conversion Case) []byte {
	for i := 0; i < len(s); {
		if i+8 <= len(s) {
			word := wordAt(s, i)
			ascii := bits.TrailingZeros64(word&highBits) / 8
			if b, i = binary.LittleEndian.AppendUint64(b, word)[:len(b)+ascii], i+ascii; ascii == 8 {
				continue
			}
		} else if s[i] < utf8.RuneSelf {
			b, i = append(b, s[i]), i+1
			continue
		}
		r, size := wtf8.Decode(s[i:])
		switch conversion {
		case Upper:
			b = ucd.AppendUpper(b, r)
		case CaseFold:
			b = ucd.AppendFold(b, r)
		default:
			b = appendLower(b, s, i, r)
		}
		i += size
	}
	return b
}

// appendLower appends the lower case of r, which is at offset i of s.
func appendLower(b []byte, s string, i int, r rune) []byte {
	if r == 'Σ' && isFinalSigma(s[:i], s[i+len("Σ"):]) {
		return append(b, "ς"...)
	}
	return ucd.AppendLower(b, r)
}

func convertASCII(b []byte, conversion Case) {
	switch conversion {
	case Lower, CaseFold:
		flipCase(b, 'A')
	case Upper:
		flipCase(b, 'a')
	case Capitalize:
		flipCase(b, 'A')
		flipCase(b[:min(1, len(b))], 'a')
	case SwapCase:
		for i, c := range b {
			if isASCIILetter(c) {
				b[i] ^= caseBit
			}
		}
	case Title:
		flipCase(b, 'A')
		for i, c := range b {
			if isASCIILetter(c) && (i == 0 || !isASCIILetter(b[i-1])) {
				b[i] ^= caseBit
			}
		}
	}
}

// letters has the high bit set in each byte of word that is one of the 26 from first on.
func letters(word uint64, first byte) uint64 {
	low := word &^ highBits
	return (low + lowBits*uint64(0x80-first)) &^ (low + lowBits*uint64(0x80-first-26)) &^ word & highBits
}

// flipCase changes the case of the 26 letters that start at first.
func flipCase(b []byte, first byte) {
	if len(b) < 8 && len(b) >= 4 {
		last := b[len(b)-4:]
		word := uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(last))<<32
		word ^= letters(word, first) >> 2
		binary.LittleEndian.PutUint32(b, uint32(word))
		binary.LittleEndian.PutUint32(last, uint32(word>>32))
		return
	} else if len(b) < 8 {
		for i, c := range b {
			b[i] ^= byte(letters(uint64(c), first) >> 2)
		}
		return
	}
	for i, last := 0, len(b)-8; i < len(b); i += 8 {
		part := b[min(i, last):] // a byte that is flipped is not flipped again
		word := binary.LittleEndian.Uint64(part)
		binary.LittleEndian.PutUint64(part, word^letters(word, first)>>2)
	}
}

// Keeps reports whether the conversion is sure to leave ASCII text as it is.
func (conversion Case) Keeps(s string) bool {
	first := byte('A')
	if conversion == Upper {
		first = 'a'
	} else if conversion > CaseFold {
		return false
	}
	if len(s) < 8 {
		for i := range len(s) {
			if s[i]-first < 26 {
				return false
			}
		}
		return true
	}
	for i := 0; i < len(s); i += 8 {
		if letters(wordAt(s, min(i, len(s)-8)), first) != 0 {
			return false
		}
	}
	return true
}

func appendUnicodeCase(b []byte, s string, conversion Case) []byte {
	inWord := false
	for i, r := range wtf8.Runes(s) {
		switch {
		case conversion == SwapCase && ucd.IsLower(r):
			b = ucd.AppendUpper(b, r)
		case conversion == SwapCase && !ucd.IsUpper(r):
			b = wtf8.Append(b, r)
		case conversion == Capitalize && i == 0, conversion == Title && !inWord:
			b = ucd.AppendTitle(b, r)
		default:
			b = appendLower(b, s, i, r)
		}
		inWord = conversion == Title && ucd.IsCased(r)
	}
	return b
}

// isFinalSigma reports whether a sigma between before and after ends a word.
func isFinalSigma(before, after string) bool {
	for _, r := range wtf8.Runes(after) {
		if !ucd.IsCaseIgnorable(r) {
			if ucd.IsCased(r) {
				return false
			}
			break
		}
	}
	for before != "" {
		r, size := wtf8.DecodeLast(before)
		if !ucd.IsCaseIgnorable(r) {
			return ucd.IsCased(r)
		}
		before = before[:len(before)-size]
	}
	return false
}

type letterCase uint8

const (
	uncased letterCase = iota
	lowercase
	uppercase
	titlecase
)

func (k Kind) caseOf(r rune) letterCase {
	switch {
	case 'a' <= r && r <= 'z':
		return lowercase
	case 'A' <= r && r <= 'Z':
		return uppercase
	case r < utf8.RuneSelf || k == Bytes || !ucd.IsCased(r):
		return uncased
	case ucd.IsLower(r):
		return lowercase
	case ucd.IsUpper(r):
		return uppercase
	}
	return titlecase
}
