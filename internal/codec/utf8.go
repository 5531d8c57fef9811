package codec

import (
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

const surrogatesNotAllowed = "surrogates not allowed"

var utf8Encoder = encoder{"utf-8", surrogatesNotAllowed, putUTF8, 1, maxASCII, runUTF8}

func runUTF8(out []byte, s string) ([]byte, int) {
	if end := wtf8.IndexSurrogate(s); end >= 0 {
		s = s[:end]
	}
	return append(out, s...), len(s)
}

func putUTF8(out []byte, r rune) ([]byte, bool, error) {
	return utf8.AppendRune(out, r), !wtf8.IsSurrogate(r), nil
}

// EncodeUTF8 encodes s as UTF-8.
func EncodeUTF8(s string, handler Handler) (string, error) {
	if !wtf8.HasSurrogate(s) {
		return s, nil
	}
	return utf8Encoder.encode(make([]byte, 0, len(s)), s, handler)
}

// DecodeUTF8 decodes UTF-8. Unless final is set, it leaves an incomplete last sequence unconsumed.
func DecodeUTF8(in string, final bool, handler Handler) (s string, consumed int, err error) {
	if whole := withoutIncompleteTail(in, final); isUTF8(whole) {
		return whole, len(whole), nil
	}
	d := newDecoder("utf-8", in, final, handler)
	for d.more() {
		if d.copy(validPrefix(d.rest())); d.more() {
			d.invalidUTF8()
		}
	}
	return d.result()
}

func isUTF8(s string) bool {
	_, valid := wtf8.CountValid(s[wtf8.ASCIIPrefix(s):])
	return valid
}

func withoutIncompleteTail(in string, final bool) string {
	for i := len(in) - 1; !final && i >= 0 && i > len(in)-utf8.UTFMax; i-- {
		if !utf8.FullRuneInString(in[i:]) {
			return in[:i]
		}
	}
	return in
}

func validPrefix(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return len(s)
}

// invalidUTF8 reports the longest start of the rest that could begin a character.
func (d *decoder) invalidUTF8() {
	rest, size := d.rest(), 0
	for size < len(rest) && !utf8.FullRuneInString(rest[:size+1]) {
		size++
	}
	switch {
	case size == 0:
		d.fail(1, "invalid start byte")
	case size == len(rest):
		d.incomplete("unexpected end of data")
	case !d.final && len(rest) == 2 && rest[0] == 0xED && !utf8.RuneStart(rest[1]):
		// The handler may accept the surrogate once it is whole.
		d.stalled = true
	default:
		d.fail(size, "invalid continuation byte")
	}
}
