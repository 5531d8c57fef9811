package text

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// Repr returns repr(s) for a str.
func Repr(s string) string { return View(AppendRepr(nil, s)) }

// AppendRepr appends repr(s) for a str.
func AppendRepr(b []byte, s string) []byte {
	return Str.appendQuoted(slices.Grow(b, len(s)+len(`''`)), s, false)
}

// BytesRepr returns repr(s) for bytes.
func BytesRepr(s string) string {
	return View(Bytes.appendQuoted(append(make([]byte, 0, len(s)+len(`b''`)), 'b'), s, false))
}

// ByteArrayRepr returns the literal in repr(s) for a bytearray, which escapes
// single quotes even between double ones.
func ByteArrayRepr(s string) string {
	return View(Bytes.appendQuoted([]byte{'b'}, s, true))
}

func (k Kind) appendQuoted(b []byte, s string, alwaysEscapeSingle bool) []byte {
	quote, escaped := byte('\''), byte('\'')
	if strings.Contains(s, `'`) && !strings.Contains(s, `"`) {
		quote = '"'
		if !alwaysEscapeSingle {
			escaped = quote
		}
	}
	return append(k.AppendEscaped(append(b, quote), s, escaped), quote)
}

// AppendEscaped appends s to b as the inside of a literal between the given quotes.
func (k Kind) AppendEscaped(b []byte, s string, quote byte) []byte {
	plain := 0
	for i := 0; i < len(s); {
		if c := s[i]; classes[c]&printable != 0 && c != quote && c != '\\' {
			i++
			continue
		}
		r, size := k.First(s[i:])
		if size == 1 || !ucd.IsPrintable(r) {
			b = AppendEscape(append(b, s[plain:i]...), r)
			plain = i + size
		}
		i += size
	}
	return append(b, s[plain:]...)
}

// AppendEscape appends the shortest escape sequence that repr knows for r.
func AppendEscape(b []byte, r rune) []byte {
	if i := strings.IndexRune("\\'\"\t\n\r", r); i >= 0 {
		return append(b, '\\', `\'"tnr`[i])
	}
	return AppendHexEscape(b, r)
}

// AppendHexEscape appends r as \xNN, \uNNNN or \UNNNNNNNN.
func AppendHexEscape(b []byte, r rune) []byte {
	letter, digits := byte('x'), 2
	if r > 0xFFFF {
		letter, digits = 'U', 8
	} else if r > 0xFF {
		letter, digits = 'u', 4
	}
	b = append(b, '\\', letter)
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		b = append(b, "0123456789abcdef"[r>>shift&0xF])
	}
	return b
}

// ASCII escapes what is not ASCII in s, so ascii(x) is ASCII(repr(x)).
func ASCII(s string) string {
	if wtf8.IsASCII(s) {
		return s
	}
	b := make([]byte, 0, 2*len(s))
	for _, r := range wtf8.Runes(s) {
		if r < utf8.RuneSelf {
			b = append(b, byte(r))
		} else {
			b = AppendHexEscape(b, r)
		}
	}
	return View(b)
}
