package codec

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// EncodeUnicodeEscape writes s in printable ASCII, with the escapes of a string literal.
func EncodeUnicodeEscape(s string) string {
	out := make([]byte, 0, len(s)+wtf8.CountHighBytes(s)+8)
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c >= utf8.RuneSelf:
			r, size := wtf8.Decode(s[i:])
			out, i = text.AppendHexEscape(out, r), i+size-1
		case c < ' ' || c == maxASCII || c == '\\':
			out = text.AppendEscape(out, rune(c))
		default:
			out = append(out, c)
		}
	}
	return text.View(out)
}

// EncodeRawUnicodeEscape writes s in Latin-1, with escapes for what that lacks.
func EncodeRawUnicodeEscape(s string) string {
	encoded, _ := EncodeLatin1(s, BackslashReplace) // the handler repairs everything
	return encoded
}

// An InvalidEscape is the first escape sequence of an input that is
// deprecated, without its backslash: one byte, or three octal digits.
type InvalidEscape string

// Warning words the deprecation. The prefix is that of the literal, "b" or "".
func (e InvalidEscape) Warning(prefix string) string {
	kind := "escape"
	if len(e) > 1 {
		kind = "octal escape"
	}
	return fmt.Sprintf(`%s"\%s" is an invalid %s sequence. Such sequences will not work in the future. `,
		prefix, DecodeLatin1(string(e)), kind)
}

func (e *InvalidEscape) note(sequence string) {
	if *e == "" {
		*e = InvalidEscape(sequence)
	}
}

// commonEscape interprets the sequences that str and bytes share, apart from
// \x, at the start of s, which follows a backslash. It returns -1 for a
// sequence that stands for nothing, and the number of bytes of s it used.
func commonEscape(s string, invalid *InvalidEscape) (r rune, size int) {
	if i := strings.IndexByte(`\'"abfnrtv`, s[0]); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), 1
	}
	for ; size < min(len(s), 3) && s[size]-'0' < 8; size++ {
		r = r<<3 | rune(s[size]-'0')
	}
	switch {
	case s[0] == '\n':
		return -1, 1
	case size == 0:
		invalid.note(s[:1])
		return '\\', 0
	case r > maxLatin1:
		invalid.note(s[:size])
	}
	return r, size
}

// hexPrefix reads up to limit hexadecimal digits.
func hexPrefix(s string, limit int) (value uint64, size int) {
	s = s[:min(len(s), limit)]
	size = len(s) - len(strings.TrimLeft(s, "0123456789abcdefABCDEF"))
	value, _ = strconv.ParseUint(s[:size], 16, 32) // zero if there are no digits
	return value, size
}

// DecodeUnicodeEscape decodes Latin-1 with the escapes of a string literal.
// Unless final is set, it leaves an incomplete last escape unconsumed.
func DecodeUnicodeEscape(in string, final bool, handler Handler) (s string, consumed int, invalid InvalidEscape, err error) {
	d := newDecoder("unicodeescape", in, final, handler)
	for d.more() {
		switch rest := d.rest(); {
		case rest[0] != '\\':
			d.emit(rune(rest[0]), 1)
		case len(rest) == 1:
			d.incomplete(`\ at end of string`)
		case rest[1] == 'x' || rest[1] == 'u' || rest[1] == 'U':
			d.nextHexEscape("illegal Unicode character")
		case rest[1] == 'N':
			d.nextNamedEscape()
		default:
			r, size := commonEscape(rest[1:], &invalid)
			if d.pos += 1 + size; r >= 0 {
				d.emit(r, 0)
			}
		}
	}
	return text.View(d.out), d.pos, invalid, d.err
}

// DecodeRawUnicodeEscape decodes Latin-1 with \u and \U escapes.
// Unless final is set, it leaves an incomplete last escape unconsumed.
func DecodeRawUnicodeEscape(in string, final bool, handler Handler) (s string, consumed int, err error) {
	d := newDecoder("rawunicodeescape", in, final, handler)
	for d.more() {
		switch rest := d.rest(); {
		case rest[0] != '\\' || len(rest) == 1 && final:
			d.emit(rune(rest[0]), 1)
		case len(rest) == 1:
			d.stalled = true
		case rest[1] == 'u' || rest[1] == 'U':
			d.nextHexEscape(`\Uxxxxxxxx out of range`)
		default:
			d.emit('\\', 1)
			d.emit(rune(rest[1]), 1)
		}
	}
	return d.result()
}

func (d *decoder) nextHexEscape(outOfRange string) {
	rest := d.rest()
	digits := 2 << strings.IndexByte("xuU", rest[1])
	switch value, size := hexPrefix(rest[2:], digits); {
	case size < digits:
		d.cutShort(2+size, "truncated "+rest[:2]+strings.Repeat("X", digits)+" escape")
	case value > utf8.MaxRune:
		d.fail(2+size, outOfRange)
	default:
		d.emit(rune(value), 2+size)
	}
}

// cutShort reports a sequence that breaks off after size bytes, which may be the end of the input.
func (d *decoder) cutShort(size int, reason string) {
	if size == len(d.rest()) {
		d.incomplete(reason)
	} else {
		d.fail(size, reason)
	}
}

func (d *decoder) nextNamedEscape() {
	const opening, malformed = `\N{`, `malformed \N character escape`
	rest, opened := strings.CutPrefix(d.rest(), opening)
	if !opened {
		d.cutShort(len(`\N`), malformed)
		return
	}
	name, _, closed := strings.Cut(rest, "}")
	if !closed || name == "" {
		d.cutShort(len(opening)+len(name), malformed)
		return
	}
	size := len(opening) + len(name) + len("}")
	if r, ok := ucd.Lookup(name); ok {
		d.emit(r, size)
	} else {
		d.fail(size, "unknown Unicode character name")
	}
}

// An EscapeError is a malformed escape in bytes. Its text is that of the ValueError.
type EscapeError string

func (e EscapeError) Error() string { return string(e) }

// DecodeBytesEscape interprets the escapes of a bytes literal.
// The errors argument is "strict", "replace" or "ignore".
func DecodeBytesEscape(in, errors string) (_ string, invalid InvalidEscape, err error) {
	out := make([]byte, 0, len(in))
	for rest := in; ; {
		plain, escape, found := strings.Cut(rest, `\`)
		out = append(out, plain...)
		switch {
		case !found:
			return text.View(out), invalid, nil
		case escape == "":
			return "", "", EscapeError(`Trailing \ in string`)
		case escape[0] == 'x':
			value, size := hexPrefix(escape[1:], 2)
			if rest = escape[1+size:]; size == 2 {
				out = append(out, byte(value))
			} else if out, err = repairBytesEscape(out, errors, len(in)-len(escape)-1); err != nil {
				return "", "", err
			}
		default:
			r, size := commonEscape(escape, &invalid)
			if rest = escape[size:]; r >= 0 {
				out = append(out, byte(r))
			}
		}
	}
}

func repairBytesEscape(out []byte, errors string, position int) ([]byte, error) {
	switch errors {
	case "strict":
		return nil, EscapeError(`invalid \x escape at position ` + strconv.Itoa(position))
	case "replace":
		return append(out, '?'), nil
	case "ignore":
		return out, nil
	}
	return nil, EscapeError("decoding error; unknown error handling code: " + errors)
}
