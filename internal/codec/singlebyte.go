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
	asciiEncoder  = encoder{"ascii", notASCII, putASCII, 1, maxASCII}
	latin1Encoder = encoder{"latin-1", "ordinal not in range(256)", putLatin1, 1, maxLatin1}
)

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
	size := len(in)
	for i := range len(in) {
		size += int(in[i] / utf8.RuneSelf)
	}
	out := make([]byte, 0, size)
	for i := range len(in) {
		out = wtf8.Append(out, rune(in[i]))
	}
	return text.View(out)
}

// A Charmap appends what a character or byte maps to, or reports that it is undefined.
type Charmap func(out []byte, r rune) (_ []byte, defined bool, err error)

// Encode maps each character of s to bytes.
func (m Charmap) Encode(s string, handler Handler) (string, error) {
	e := encoder{"charmap", notMapped, m, 1, utf8.MaxRune}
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
