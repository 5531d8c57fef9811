package codec

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// An Order is a byte order, numbered as the codecs module does.
type Order int

// The byte orders.
const (
	LittleEndian Order = -1
	// Marked data starts with a byte order mark. It is written, and read if
	// the mark is missing, as little-endian, like every supported machine.
	Marked    Order = 0
	BigEndian Order = 1
)

// A Form is UTF-16, with a Unit of 2 bytes, or UTF-32, with 4.
type Form struct {
	Unit  int
	Order Order
}

const byteOrderMark = 0xFEFF

func (f Form) name() string {
	names := [...][3]string{{"utf-16-le", "utf-16", "utf-16-be"}, {"utf-32-le", "utf-32", "utf-32-be"}}
	return names[f.Unit/4][f.Order-LittleEndian]
}

func (f Form) appendUnit(b []byte, unit rune) []byte {
	switch {
	case f.Unit == 1:
		return wtf8.Append(b, unit)
	case f.Unit == 2 && f.Order == BigEndian:
		return binary.BigEndian.AppendUint16(b, uint16(unit))
	case f.Unit == 2:
		return binary.LittleEndian.AppendUint16(b, uint16(unit))
	case f.Order == BigEndian:
		return binary.BigEndian.AppendUint32(b, uint32(unit))
	}
	return binary.LittleEndian.AppendUint32(b, uint32(unit))
}

func (f Form) readUnit(s string) rune {
	switch {
	case f.Unit == 2 && f.Order == BigEndian:
		return rune(s[0])<<8 | rune(s[1])
	case f.Unit == 2:
		return rune(s[1])<<8 | rune(s[0])
	case f.Order == BigEndian:
		return rune(binary.BigEndian.Uint32([]byte(s[:4])))
	}
	return rune(binary.LittleEndian.Uint32([]byte(s[:4])))
}

// shift returns how far a unit of UTF-16 rotates to put its first byte lowest.
func (f Form) shift() int { return 8 * max(int(f.Order), 0) }

// runUTF16 encodes the characters that take one unit.
func (f Form) runUTF16(out []byte, s string) ([]byte, int) {
	i, shift := 0, f.shift()
	for i < len(s) {
		unit, size := uint16(s[i]), 1
		switch {
		case unit < utf8.RuneSelf:
		case unit < 0xE0:
			unit, size = unit&0x1F<<6|uint16(s[i+1]&0x3F), 2
		case unit >= 0xF0 || unit == 0xED && s[i+1] >= 0xA0:
			return out, i
		default:
			unit, size = unit<<12|uint16(s[i+1]&0x3F)<<6|uint16(s[i+2]&0x3F), 3
		}
		out, i = binary.LittleEndian.AppendUint16(out, bits.RotateLeft16(unit, shift)), i+size
	}
	return out, i
}

func (f Form) put(out []byte, r rune) ([]byte, bool, error) {
	if f.Unit == 2 && r > 0xFFFF {
		high, low := utf16.EncodeRune(r)
		return f.appendUnit(f.appendUnit(out, high), low), true, nil
	}
	return f.appendUnit(out, r), !wtf8.IsSurrogate(r), nil
}

// Encode encodes s in this form.
func (f Form) Encode(s string, handler Handler) (string, error) {
	out := make([]byte, 0, (wtf8.Count(s)+1)*f.Unit)
	if f.Order == Marked {
		out = f.appendUnit(out, byteOrderMark)
	}
	e := encoder{f.name(), surrogatesNotAllowed, f.put, f.Unit, maxASCII, nil}
	if f.Unit == 2 {
		e.run = f.runUTF16
	}
	return e.encode(out, s, handler)
}

// Detect returns the form that the byte order mark of in announces, or f if it has none or needs none.
func (f Form) Detect(in string) Form {
	if f.Order == Marked && len(in) >= f.Unit {
		for _, order := range [...]Order{LittleEndian, BigEndian} {
			if candidate := (Form{f.Unit, order}); candidate.readUnit(in) == byteOrderMark {
				return candidate
			}
		}
	}
	return f
}

// Decode decodes this form. Unless final is set, it leaves an incomplete last sequence unconsumed.
func (f Form) Decode(in string, final bool, handler Handler) (s string, consumed int, err error) {
	start := 0
	if detected := f.Detect(in); detected != f {
		f, start = detected, f.Unit
	} else if f.Order == Marked {
		f.Order = LittleEndian
	}
	d := newDecoder(f.name(), in, final, handler)
	for d.pos = start; d.more(); {
		switch {
		case len(d.rest()) < f.Unit:
			d.incomplete("truncated data")
		case f.Unit == 2:
			d.nextUTF16(f)
		default:
			d.nextUTF32(f)
		}
	}
	return d.result()
}

func (d *decoder) nextUTF16(f Form) {
	const firstLowSurrogate = 0xDC00
	switch unit := f.readUnit(d.rest()); {
	case !wtf8.IsSurrogate(unit):
		d.plainUTF16(f.shift())
	case unit >= firstLowSurrogate:
		d.fail(2, "illegal encoding")
	case len(d.rest()) < 4:
		d.incomplete("unexpected end of data")
	default:
		if r := utf16.DecodeRune(unit, f.readUnit(d.rest()[2:])); r != utf8.RuneError {
			d.emit(r, 4)
		} else {
			d.fail(2, "illegal UTF-16 surrogate")
		}
	}
}

// plainUTF16 decodes up to the next surrogate.
func (d *decoder) plainUTF16(shift int) {
	out, in, i := d.out, d.in, d.pos
	for ; i+1 < len(in); i += 2 {
		if r := rune(bits.RotateLeft16(uint16(in[i])|uint16(in[i+1])<<8, shift)); r < utf8.RuneSelf {
			out = append(out, byte(r))
		} else if r < 0x800 {
			out = append(out, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
		} else if !wtf8.IsSurrogate(r) {
			out = append(out, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		} else {
			break
		}
	}
	d.out, d.pos = out, i
}

func (d *decoder) nextUTF32(f Form) {
	switch r := f.readUnit(d.rest()); {
	case wtf8.IsSurrogate(r):
		d.fail(4, "code point in surrogate code point range(0xd800, 0xe000)")
	case uint32(r) > utf8.MaxRune:
		d.fail(4, "code point not in range(0x110000)")
	default:
		d.emit(r, 4)
	}
}
