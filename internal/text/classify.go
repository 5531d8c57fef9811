package text

import (
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// every reports whether s has characters and all are in a class, whose ASCII members inASCII tells quickly.
func (k Kind) every(s string, inASCII func(byte) bool, inUnicode func(rune) bool) bool {
	for i := range len(s) {
		if !inASCII(s[i]) {
			return k == Str && everyRune(s[i:], inUnicode)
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

func isASCIIDigit(c byte) bool     { return c-'0' < 10 }
func isASCIIAlnum(c byte) bool     { return isASCIILetter(c) || isASCIIDigit(c) }
func isASCIIPrintable(c byte) bool { return ' ' <= c && c < utf8.RuneSelf-1 }

// IsAlpha is the isalpha method.
func (k Kind) IsAlpha(s string) bool { return k.every(s, isASCIILetter, ucd.IsAlpha) }

// IsAlnum is the isalnum method.
func (k Kind) IsAlnum(s string) bool { return k.every(s, isASCIIAlnum, ucd.IsAlnum) }

// IsDecimal is the isdecimal method.
func (k Kind) IsDecimal(s string) bool { return k.every(s, isASCIIDigit, ucd.IsDecimal) }

// IsDigit is the isdigit method.
func (k Kind) IsDigit(s string) bool { return k.every(s, isASCIIDigit, ucd.IsDigit) }

// IsNumeric is the isnumeric method.
func (k Kind) IsNumeric(s string) bool { return k.every(s, isASCIIDigit, ucd.IsNumeric) }

// IsPrintable is the isprintable method.
func (k Kind) IsPrintable(s string) bool {
	return s == "" || k.every(s, isASCIIPrintable, ucd.IsPrintable)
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
	return (first == '_' || ucd.IsXIDStart(first)) && everyRune(s[size:], ucd.IsXIDContinue)
}

// IsLower is the islower method.
func (k Kind) IsLower(s string) bool { return k.hasOnlyCase(s, lowercase) }

// IsUpper is the isupper method.
func (k Kind) IsUpper(s string) bool { return k.hasOnlyCase(s, uppercase) }

func (k Kind) hasOnlyCase(s string, want letterCase) (found bool) {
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
