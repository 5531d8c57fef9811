package numfmt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// firstRune decodes the first character of s, which may be a lone surrogate.
func firstRune(s string) (r rune, size int) {
	if len(s) >= 3 && s[0] == 0xED {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// encodeRune is the str of one character, which may be a lone surrogate.
func encodeRune(r rune) string {
	if r&^0xFFF == 0xD000 {
		return string([]byte{0xED, 0x80 | byte(r>>6)&0x3F, 0x80 | byte(r)&0x3F})
	}
	return string(r)
}

// decimalValue is the value of a decimal digit of any script, or -1.
func decimalValue(r rune) int {
	switch {
	case r >= '0' && r <= '9':
		return int(r - '0')
	case r < utf8.RuneSelf || !unicode.IsDigit(r):
		return -1
	}
	// Unicode encodes digits in runs of ten, from zero to nine.
	start := r
	for unicode.IsDigit(start - 1) {
		start--
	}
	return int(r-start) % 10
}

// ToASCII prepares a str for the parsers, which read only ASCII: it replaces
// the digits and spaces of other scripts, and spoils every other character.
func ToASCII(s string) string {
	return strings.Map(func(r rune) rune {
		switch digit := decimalValue(r); {
		case r < utf8.RuneSelf:
			return r
		case digit >= 0:
			return '0' + rune(digit)
		case unicode.IsSpace(r):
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
