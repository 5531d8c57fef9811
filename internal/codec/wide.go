package codec

import (
	"strconv"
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
	return "utf-" + strconv.Itoa(8*f.Unit) + [...]string{"-le", "", "-be"}[f.Order-LittleEndian]
}

// shift returns the position in a code unit of the bits of byte number i.
func (f Form) shift(i int) int {
	if f.Order == BigEndian {
		i = f.Unit - 1 - i
	}
	return 8 * i
}

func (f Form) appendUnit(b []byte, unit rune) []byte {
	if f.Unit == 1 {
		return wtf8.Append(b, unit)
	}
	for i := range f.Unit {
		b = append(b, byte(unit>>f.shift(i)))
	}
	return b
}

func (f Form) readUnit(s string) (unit rune) {
	for i := range f.Unit {
		unit |= rune(s[i]) << f.shift(i)
	}
	return unit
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
	e := encoder{f.name(), surrogatesNotAllowed, f.put, f.Unit, maxASCII}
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
		d.emit(unit, 2)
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
