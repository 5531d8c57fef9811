package codec

import (
	"encoding/base64"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// UTF-7 (RFC 2152) writes most of ASCII directly, and the rest in shifts:
// big-endian UTF-16 in base 64, between a plus and an optional minus.

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func sextet(c byte) int { return strings.IndexByte(base64Alphabet, c) }

func isDirect(c byte) bool {
	return ' ' <= c && c < '~' && c != '+' && c != '\\' || c == '\t' || c == '\n' || c == '\r'
}

// EncodeUTF7 encodes s as UTF-7.
func EncodeUTF7(s string) string {
	out := make([]byte, 0, len(s))
	for s != "" {
		switch c := s[0]; {
		case isDirect(c):
			out, s = append(out, c), s[1:]
		case c == '+':
			out, s = append(out, "+-"...), s[1:]
		default:
			out, s = appendShift(out, s)
		}
	}
	return text.View(out)
}

func appendShift(out []byte, s string) (_ []byte, rest string) {
	var units []byte
	for s != "" && !isDirect(s[0]) {
		r, size := wtf8.Decode(s)
		units, _, _ = Form{2, BigEndian}.put(units, r)
		s = s[size:]
	}
	out = base64.RawStdEncoding.AppendEncode(append(out, '+'), units)
	if s == "" || s[0] == '-' || sextet(s[0]) >= 0 {
		out = append(out, '-')
	}
	return out, s
}

// DecodeUTF7 decodes UTF-7. Unless final is set, it leaves an open shift unconsumed.
func DecodeUTF7(in string, final bool, handler Handler) (s string, consumed int, err error) {
	d := newDecoder("utf7", in, final, handler)
	for d.more() {
		switch rest := d.rest(); {
		case rest[0] > maxASCII:
			d.fail(1, "unexpected special character")
		case rest[0] != '+':
			d.copy(1)
		case strings.HasPrefix(rest, "+-"):
			d.emit('+', 2)
		case len(rest) > 1 && sextet(rest[1]) < 0:
			d.fail(2, "ill-formed sequence")
		default:
			d.nextShift()
		}
	}
	return d.result()
}

func (d *decoder) nextShift() {
	rest, end := d.rest(), 1
	for end < len(rest) && sextet(rest[end]) >= 0 {
		end++
	}
	open := end == len(rest)
	if open && !d.final {
		d.stalled = true
		return
	}
	high, spareBits, spare := d.writeShift(rest[1:end])
	switch {
	case open && (high != 0 || spareBits >= 6 || spare != 0):
		d.fail(end, "unterminated shift sequence")
	case open:
		d.pos += end
	case spareBits >= 6:
		d.fail(end+1, "partial character in shift sequence")
	case spare != 0:
		d.fail(end+1, "non-zero padding bits in shift sequence")
	default:
		if high != 0 && rest[end] <= maxASCII {
			d.emit(high, 0)
		}
		if d.pos += end; rest[end] == '-' {
			d.pos++
		}
	}
}

// writeShift writes the characters in digits. It returns what is left over:
// a high surrogate that awaits its pair, and bits that fill no code unit.
func (d *decoder) writeShift(digits string) (high rune, count int, bits rune) {
	for i := range len(digits) {
		if bits, count = bits<<6|rune(sextet(digits[i])), count+6; count < 16 {
			continue
		}
		count -= 16
		unit := bits >> count
		bits &= 1<<count - 1
		if pair := utf16.DecodeRune(high, unit); pair != utf8.RuneError {
			unit = pair
		} else if high != 0 {
			d.emit(high, 0)
		}
		if high = 0; unit&^0x3FF == 0xD800 {
			high = unit
		} else {
			d.emit(unit, 0)
		}
	}
	return high, count, bits
}
