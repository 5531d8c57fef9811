package text

import (
	"math/bits"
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
		word := wordFrom(s, i)
		found := ^bytesBelow(word, 0x7f)&highBits | bytesBelow(word, ' ') | equalBytes(word, quote) | equalBytes(word, '\\')
		if i += bits.TrailingZeros64(found) / 8; found == 0 {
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
	if r <= '\\' {
		if i := Until("\\'\"\t\n\r", byte(r)); i < len(`\'"tnr`) {
			return append(b, '\\', `\'"tnr`[i])
		}
	}
	return AppendHexEscape(b, r)
}

// AppendHexEscape appends r as \xNN, \uNNNN or \UNNNNNNNN.
func AppendHexEscape(b []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r <= 0xFF:
		return append(b, '\\', 'x', hex[r>>4&15], hex[r&15])
	case r <= 0xFFFF:
		return append(b, '\\', 'u', hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	}
	return append(b, '\\', 'U', '0', '0', hex[r>>20&15], hex[r>>16&15], hex[r>>12&15], hex[r>>8&15], hex[r>>4&15], hex[r&15])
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
