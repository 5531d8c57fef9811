package sre

import (
	"github.com/gorgon-py/gorgon/internal/ucd"
)

// A charTest reports whether a character belongs to a set.
type charTest func(rune) bool

// categories holds the test for each pair of category codes; the odd code of a pair negates it.
var categories = [...]charTest{
	isASCIIDigit, isASCIISpace, isASCIIWord, isNewline,
	isASCIIWord,
	ucd.IsDecimal, ucd.IsSpace, isUnicodeWord, ucd.IsLinebreak,
}

const firstUnicodeCategory = 5

func isASCIIDigit(r rune) bool  { return '0' <= r && r <= '9' }
func isASCIISpace(r rune) bool  { return r == ' ' || '\t' <= r && r <= '\r' }
func isASCIIWord(r rune) bool   { return IsCasedASCII(r) || isASCIIDigit(r) || r == '_' }
func isNewline(r rune) bool     { return r == '\n' }
func isUnicodeWord(r rune) bool { return r == '_' || ucd.IsAlnum(r) }
func isAnything(rune) bool      { return true }

// IsCasedASCII reports whether r is an ASCII letter.
func IsCasedASCII(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// LowerASCII folds r as patterns with re.ASCII do.
func LowerASCII(r rune) rune {
	if IsCasedASCII(r) {
		return r | 0x20
	}
	return r
}

func upperASCII(r rune) rune {
	if IsCasedASCII(r) {
		return r &^ 0x20
	}
	return r
}

// LowerUnicode folds r as patterns with re.UNICODE do.
func LowerUnicode(r rune) rune { return ucd.ToLower(r) }

// IsCasedUnicode reports whether r has another case.
func IsCasedUnicode(r rune) bool { return ucd.ToLower(r) != r || ucd.ToUpper(r) != r }

func equalTo(c uint32) charTest { return func(r rune) bool { return uint32(r) == c } }

func between(lo, hi uint32) charTest {
	return func(r rune) bool { return lo <= uint32(r) && uint32(r) <= hi }
}

func (test charTest) negated() charTest { return func(r rune) bool { return !test(r) } }

// orMapped also accepts the characters that convert turns into a member.
func (test charTest) orMapped(convert func(rune) rune) charTest {
	return func(r rune) bool { return test(r) || test(convert(r)) }
}

// caseRule says how an operator ignores case.
type caseRule uint8

const (
	exactCase caseRule = iota
	asciiCase
	localeCase
	unicodeCase
)

func (rule caseRule) lower(r rune) rune {
	if rule == unicodeCase {
		return LowerUnicode(r)
	}
	return LowerASCII(r)
}

// apply extends a test of folded characters to all characters.
func (rule caseRule) apply(test charTest) charTest {
	switch rule {
	case exactCase:
		return test
	case localeCase:
		// The library cannot fold for a locale that it doesn't know yet.
		return func(r rune) bool { return test(LowerASCII(r)) || test(upperASCII(r)) }
	}
	return func(r rune) bool { return test(rule.lower(r)) }
}

func anyOf(tests []charTest) charTest {
	if len(tests) == 1 {
		return tests[0]
	}
	return func(r rune) bool {
		for _, test := range tests {
			if test(r) {
				return true
			}
		}
		return false
	}
}

const bitmapWords = 256 / 32

func inBitmap(words []uint32) charTest {
	return func(r rune) bool { return r < 256 && words[r>>5]>>(r&31)&1 != 0 }
}

// blockOf reads the number of a page's bitmap from a table of bytes packed into words.
func blockOf(pages []uint32, page rune) int { return int(pages[page>>2] >> (page & 3 * 8) & 0xff) }

func inPagedBitmap(pages, blocks []uint32) charTest {
	return func(r rune) bool {
		return r < 1<<16 && blocks[blockOf(pages, r>>8)*bitmapWords+int(r&0xff>>5)]>>(r&31)&1 != 0
	}
}
