package codec

import (
	"encoding/binary"
	"math/bits"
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

// copyASCII copies up to eight bytes of ASCII, and returns their number. It may write all eight.
func copyASCII(room []byte, s string) int {
	if len(s) < 8 || len(room) < 8 {
		return 0
	}
	word := binary.LittleEndian.Uint64([]byte(s[:8]))
	binary.LittleEndian.PutUint64(room, word)
	return bits.TrailingZeros64(word&0x8080808080808080) / 8
}

func runLatin1(out []byte, s string) ([]byte, int) {
	room, n, i := out[:cap(out)], len(out), 0
	for i < len(s) && n < len(room) && s[i] <= 0xC3 {
		if c := s[i]; c >= utf8.RuneSelf {
			room[n], n, i = c<<6|s[i+1]&0x3F, n+1, i+2
		} else {
			room[n] = c
			copied := max(copyASCII(room[n:], s[i:]), 1)
			n, i = n+copied, i+copied
		}
	}
	return room[:n], i
}

// OnlyASCII encodes s, which has so many characters, as ASCII. It drops the others, or makes them question marks.
func OnlyASCII(s string, length int, replace bool) []byte {
	written := &asciiOrNothing
	if replace {
		written = &asciiOrMark
	}
	out, n := make([]byte, length+1), 0
	for i := range len(s) {
		entry := written[s[i]]
		out[n], n = byte(entry), n+int(entry>>8)
	}
	return out[:n]
}

// These hold what each byte of UTF-8 becomes, and above that the size of this.
var asciiOrNothing, asciiOrMark = func() (dropping, marking [256]uint16) {
	for c := range uint16(utf8.RuneSelf) {
		dropping[c], marking[c], marking[c|0xC0] = 1<<8|c, 1<<8|c, 1<<8|'?'
	}
	return dropping, marking
}()

// A spelling is the UTF-8 of a character of the basic plane, and in its top byte the size of that.
type spelling uint32

func spell(r rune) spelling {
	switch c := spelling(r); {
	case r < utf8.RuneSelf:
		return 1<<24 | c
	case r < 0x800:
		return 2<<24 | 0x80C0 | c>>6 | c&0x3F<<8
	default:
		return 3<<24 | 0x8080E0 | c>>12 | c>>6&0x3F<<8 | c&0x3F<<16
	}
}

// appendSpelled decodes bytes up to one whose spelling is zero, and returns their number.
func appendSpelled(out []byte, in string, spellings *[256]spelling) ([]byte, int) {
	const batch = 256
	var room [3*batch + 4]byte
	for done := 0; done < len(in); done += batch {
		n := uint32(0)
		for i, c := range []byte(in[done:min(done+batch, len(in))]) {
			s := spellings[c]
			if s == 0 {
				return append(out, room[:n]...), done + i
			}
			binary.LittleEndian.PutUint32(room[n:], uint32(s))
			n += uint32(s >> 24)
		}
		out = append(out, room[:n]...)
	}
	return out, len(in)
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
	size := len(in) + wtf8.CountHighBytes(in)
	if size == len(in) {
		return in
	}
	out := make([]byte, size)
	for i, n := 0, 0; i < len(in); {
		if c := in[i]; c >= utf8.RuneSelf {
			out[n], out[n+1], n, i = 0xC0|c>>6, c&0xBF, n+2, i+1
		} else {
			out[n] = c
			copied := max(copyASCII(out[n:], in[i:]), 1)
			n, i = n+copied, i+copied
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
	spellings  [256]spelling // of those in the basic plane
	latin1     [256]int16    // the byte for each character, or -1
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
		if r <= 0xFFFF && r != Undefined {
			table.spellings[b] = spell(r)
		}
	}
	return table
}

func (table *Table) run(out []byte, s string) ([]byte, int) {
	for i := 0; i < len(s); {
		r, size := rune(s[i]), 1
		if r&0xE0 == 0xC0 {
			r, size = r&0x1F<<6|rune(s[i+1]&0x3F), 2
		} else if r >= utf8.RuneSelf {
			r, size = wtf8.Decode(s[i:])
		}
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
		var n int
		d.out, n = appendSpelled(d.out, d.rest(), &table.spellings)
		if d.pos += n; !d.more() {
			break
		} else if r := table.characters[d.in[d.pos]]; r != Undefined {
			d.emit(r, 1)
		} else {
			d.fail(1, notMapped)
		}
	}
	return text.View(d.out), d.err
}
