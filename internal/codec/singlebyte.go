package codec

import (
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

const (
	notASCII  = "ordinal not in range(128)"
	notMapped = "character maps to <undefined>"
	maxLatin1 = 0xFF
)

var (
	asciiEncoder  = encoder{"ascii", notASCII, putASCII, 1, maxASCII, runASCII}
	latin1Encoder = encoder{"latin-1", "ordinal not in range(256)", putLatin1, 1, maxLatin1, runLatin1}
)

func runASCII(out []byte, s string) ([]byte, int) {
	size := wtf8.ASCIIPrefix(s)
	return append(out, s[:size]...), size
}

func runLatin1(out []byte, s string) ([]byte, int) {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c >= utf8.RuneSelf {
			if c > 0xC3 {
				return out, i
			}
			i++
			c = c<<6 | s[i]&0x3F
		}
		out = append(out, c)
	}
	return out, len(s)
}

func putASCII(out []byte, r rune) ([]byte, bool, error) {
	return append(out, byte(r)), r <= maxASCII, nil
}

func putLatin1(out []byte, r rune) ([]byte, bool, error) {
	return append(out, byte(r)), r <= maxLatin1, nil
}

// encodeASCIISuperset encodes with a single-byte codec that leaves ASCII as it is.
func (e *encoder) encodeASCIISuperset(s string, handler Handler) (string, error) {
	if wtf8.IsASCII(s) {
		return s, nil
	}
	return e.encode(make([]byte, 0, wtf8.Count(s)), s, handler)
}

// EncodeASCII encodes s as ASCII.
func EncodeASCII(s string, handler Handler) (string, error) {
	return asciiEncoder.encodeASCIISuperset(s, handler)
}

// EncodeLatin1 encodes s as ISO 8859-1.
func EncodeLatin1(s string, handler Handler) (string, error) {
	return latin1Encoder.encodeASCIISuperset(s, handler)
}

// DecodeASCII decodes ASCII.
func DecodeASCII(in string, handler Handler) (string, error) {
	if wtf8.IsASCII(in) {
		return in, nil
	}
	d := newDecoder("ascii", in, true, handler)
	for d.more() {
		if d.copy(wtf8.ASCIIPrefix(d.rest())); d.more() {
			d.fail(1, notASCII)
		}
	}
	return text.View(d.out), d.err
}

// DecodeLatin1 decodes ISO 8859-1.
func DecodeLatin1(in string) string {
	if wtf8.IsASCII(in) {
		return in
	}
	out := make([]byte, 0, len(in)+len(in)/4+8)
	for i := range len(in) {
		if c := in[i]; c < utf8.RuneSelf {
			out = append(out, c)
		} else {
			out = append(out, 0xC0|c>>6, c&0xBF)
		}
	}
	return text.View(out)
}

// A Charmap appends what a character or byte maps to, or reports that it is undefined.
type Charmap func(out []byte, r rune) (_ []byte, defined bool, err error)

// Encode maps each character of s to bytes.
func (m Charmap) Encode(s string, handler Handler) (string, error) {
	e := encoder{"charmap", notMapped, m, 1, utf8.MaxRune, nil}
	return e.encode(make([]byte, 0, wtf8.Count(s)), s, handler)
}

// Decode maps each byte of in to text.
func (m Charmap) Decode(in string, handler Handler) (string, error) {
	d := newDecoder("charmap", in, true, handler)
	for d.more() {
		out, defined, err := m(d.out, rune(d.in[d.pos]))
		switch {
		case err != nil:
			return "", err
		case defined:
			d.out, d.pos = out, d.pos+1
		default:
			d.fail(1, notMapped)
		}
	}
	return text.View(d.out), d.err
}

// Undefined stands in a Table for a byte that has no character.
const Undefined = 0xFFFE

// A Table is a single-byte codec, indexed both ways.
type Table struct {
	characters [256]rune
	latin1     [256]int16 // the byte for each character, or -1
	others     map[rune]byte
}

// NewTable returns the codec in which each byte stands for the character of s with that index.
func NewTable(s string) *Table {
	table := &Table{others: map[rune]byte{}}
	for i := range table.latin1 {
		table.characters[i], table.latin1[i] = Undefined, -1
	}
	for b := 0; b < len(table.characters) && s != ""; b++ {
		r, size := wtf8.Decode(s)
		if table.characters[b], s = r, s[size:]; r <= maxLatin1 {
			table.latin1[r] = int16(b)
		} else if r != Undefined {
			table.others[r] = byte(b)
		}
	}
	return table
}

func (table *Table) run(out []byte, s string) ([]byte, int) {
	for i := 0; i < len(s); {
		r, size := wtf8.Decode(s[i:])
		if r <= maxLatin1 && table.latin1[r] >= 0 {
			out = append(out, byte(table.latin1[r]))
		} else if b, ok := table.others[r]; ok {
			out = append(out, b)
		} else {
			return out, i
		}
		i += size
	}
	return out, len(s)
}

func (table *Table) put(out []byte, r rune) ([]byte, bool, error) {
	out, size := table.run(out, wtf8.FromRune(r))
	return out, size > 0, nil
}

// Encode maps each character of s to a byte.
func (table *Table) Encode(s string, handler Handler) (string, error) {
	e := encoder{"charmap", notMapped, table.put, 1, utf8.MaxRune, table.run}
	return e.encode(make([]byte, 0, len(s)), s, handler)
}

// Decode maps each byte of in to a character.
func (table *Table) Decode(in string, handler Handler) (string, error) {
	d := newDecoder("charmap", in, true, handler)
	for d.more() {
		out, rest, n := d.out, d.rest(), 0
		for ; n < len(rest) && table.characters[rest[n]] != Undefined; n++ {
			out = wtf8.Append(out, table.characters[rest[n]])
		}
		if d.out, d.pos = out, d.pos+n; n < len(rest) {
			d.fail(1, notMapped)
		}
	}
	return text.View(d.out), d.err
}
