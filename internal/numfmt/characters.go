package numfmt

import (
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
)

// ToASCII prepares a str for the parsers, which read only ASCII: it replaces
// the digits and spaces of other scripts, and spoils every other character.
func ToASCII(s string) string {
	return strings.Map(func(r rune) rune {
		switch digit := ucd.Decimal(r); {
		case r < utf8.RuneSelf:
			return r
		case digit >= 0:
			return '0' + rune(digit)
		case ucd.IsSpace(r):
			return ' '
		}
		return '?'
	}, s)
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }
func isDigit(c byte) bool { return c-'0' < 10 }

func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// digitValue is the value of a digit in bases up to 36, or 36 for any other byte.
func digitValue(c byte) int {
	switch lower := c | 0x20; {
	case isDigit(c):
		return int(c - '0')
	case lower >= 'a' && lower <= 'z':
		return int(lower-'a') + 10
	}
	return 36
}

// countDigits is the number of digits of the base that s starts with.
func countDigits(s string, base int) int {
	n := 0
	for n < len(s) && digitValue(s[n]) < base {
		n++
	}
	return n
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
