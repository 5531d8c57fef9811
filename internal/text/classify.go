package text

import (
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A class is a set of ASCII characters, as a bit in classes.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	printable
	underscore
)

var classes = func() (table [256]class) {
	for c := ' '; c <= '~'; c++ {
		table[c] = printable
		switch {
		case 'a' <= c && c <= 'z':
			table[c] |= lower
		case 'A' <= c && c <= 'Z':
			table[c] |= upper
		case '0' <= c && c <= '9':
			table[c] |= digit
		case c == '_':
			table[c] |= underscore
		}
	}
	return table
}()

// every reports whether s has characters and all are in a class, whose ASCII members inASCII tells quickly.
func (k Kind) every(s string, inASCII class, inUnicode func(rune) bool) bool {
	for i := range len(s) {
		if classes[s[i]]&inASCII == 0 {
			return k == Str && s[i] >= utf8.RuneSelf && everyRune(s[i:], inUnicode)
		}
	}
	return s != ""
}

func everyRune(s string, in func(rune) bool) bool {
	for _, r := range wtf8.Runes(s) {
		if !in(r) {
			return false
		}
	}
	return true
}

func isASCIIDigit(c byte) bool { return c-'0' < 10 }

// IsAlpha is the isalpha method.
func (k Kind) IsAlpha(s string) bool { return k.every(s, lower|upper, ucd.IsAlpha) }

// IsAlnum is the isalnum method.
func (k Kind) IsAlnum(s string) bool { return k.every(s, lower|upper|digit, ucd.IsAlnum) }

// IsDecimal is the isdecimal method.
func (k Kind) IsDecimal(s string) bool { return k.every(s, digit, ucd.IsDecimal) }

// IsDigit is the isdigit method.
func (k Kind) IsDigit(s string) bool { return k.every(s, digit, ucd.IsDigit) }

// IsNumeric is the isnumeric method.
func (k Kind) IsNumeric(s string) bool { return k.every(s, digit, ucd.IsNumeric) }

// IsPrintable is the isprintable method.
func (k Kind) IsPrintable(s string) bool {
	return s == "" || k.every(s, printable, ucd.IsPrintable)
}

// IsSpace is the isspace method.
func (k Kind) IsSpace(s string) bool { return s != "" && k.spaceRun(s, true) == len(s) }

// IsASCII is the isascii method.
func (k Kind) IsASCII(s string) bool { return k == ASCIIStr || wtf8.IsASCII(s) }

// IsIdentifier is str.isidentifier.
func IsIdentifier(s string) bool {
	if s == "" {
		return false
	}
	first, size := wtf8.Decode(s)
	return (classes[s[0]]&(lower|upper|underscore) != 0 || size > 1 && ucd.IsXIDStart(first)) &&
		(size == len(s) || Str.every(s[size:], lower|upper|digit|underscore, ucd.IsXIDContinue))
}

// IsLower is the islower method.
func (k Kind) IsLower(s string) bool { return k.hasOnlyCase(s, lowercase, lower) }

// IsUpper is the isupper method.
func (k Kind) IsUpper(s string) bool { return k.hasOnlyCase(s, uppercase, upper) }

func (k Kind) hasOnlyCase(s string, want letterCase, inASCII class) (found bool) {
	if k != Str {
		var seen class
		for i := 0; i < len(s) && seen&^inASCII == 0; i++ {
			seen |= classes[s[i]] & (lower | upper)
		}
		return seen == inASCII
	}
	for s != "" {
		r, size := k.First(s)
		if c := k.caseOf(r); c == want {
			found = true
		} else if c != uncased {
			return false
		}
		s = s[size:]
	}
	return found
}

// IsTitle is the istitle method.
func (k Kind) IsTitle(s string) (found bool) {
	for inWord := false; s != ""; {
		r, size := k.First(s)
		c := k.caseOf(r)
		if c != uncased && inWord != (c == lowercase) {
			return false
		}
		inWord = c != uncased
		found = found || inWord
		s = s[size:]
	}
	return found
}
