package json

import (
	"encoding/binary"
	"encoding/hex"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/scratch"
	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// The short escapes, and what they stand for. The last is never written.
const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

// letterFor and byteFor hold the short escapes, each way.
var letterFor, byteFor = func() (letters, bytes [256]byte) {
	for i, letter := range []byte(escapeLetters) {
		letters[escapedBytes[i]], bytes[letter] = letter, escapedBytes[i]
	}
	return letters, bytes
}()

func needsEscape(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// These mark, by their high bits, the bytes of a word that need an escape, or are from DEL on.
// Borrows and carries spoil only the bytes after the first that is marked.
const ones, highs = 0x0101010101010101, 0x8080808080808080

func escapedIn(word uint64) uint64 {
	return ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & highs
}

func beyondASCII(word uint64) uint64 { return (word | (word + ones)) & highs }

// plainEnd returns the offset, from i on, of the first byte that needs an escape or is from DEL on.
func plainEnd(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		if found := escapedIn(word) | beyondASCII(word); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(s) && !needsEscape(s[i]) && s[i] < unicode.MaxASCII {
		i++
	}
	return i
}

func scanString(t *object.Thread, source object.Value, index int, strict bool) (object.Value, error) {
	doc, err := stringArgument(source)
	if err != nil {
		return object.Nil, err
	}
	if index < 0 || index > doc.Len() {
		return object.Nil, object.ValueError.Errorf("end is out of bounds")
	}
	d := decoder{scanner: &scanner{strict: strict}, t: t, doc: doc, text: doc.String(), pos: doc.Offset(index)}
	s, err := d.str()
	return d.withEnd(s.Value(), err)
}

// str is string, as a str.
func (d *decoder) str() (*object.Str, error) {
	if start, end := d.pos, plainEnd(d.text, d.pos); d.at(end) == '"' {
		d.pos = end + 1
		return object.NewStrLen(d.text[start:end], end-start), nil
	}
	s, err := d.string()
	return object.NewStr(s), err
}

// string reads from after an opening quote. The result is valid until the next call.
func (d *decoder) string() (string, error) {
	start, run := d.pos, d.pos
	d.escaped = d.escaped[:0]
	for i, s := plainEnd(d.text, start), d.text; i < len(s); i = plainEnd(s, i) {
		switch c := s[i]; {
		case !needsEscape(c) || c < ' ' && !d.strict:
			for i++; i < len(s) && s[i] >= utf8.RuneSelf; {
				i++
			}
		case c == '"':
			if d.pos = i + 1; run == start {
				return s[start:i], nil
			}
			d.escaped = append(d.escaped, s[run:i]...)
			return text.View(d.escaped), nil
		case c != '\\':
			return "", d.errorAt(i, "Invalid control character at")
		case i+1 == len(s):
			i++
		default:
			r, size, err := d.escape(i)
			if err != nil {
				return "", err
			}
			if room := i - run + utf8.UTFMax; room > cap(d.escaped)-len(d.escaped) {
				d.escaped = slices.Grow(d.escaped, max(room, len(d.escaped), 64))
			}
			d.escaped = wtf8.Append(append(d.escaped, s[run:i]...), r)
			i += size
			run = i
		}
	}
	return "", d.errorAt(max(start-1, 0), "Unterminated string starting at")
}

func (d *decoder) escape(i int) (r rune, size int, err error) {
	const width = len(`\uXXXX`)
	if d.text[i+1] != 'u' {
		if c := byteFor[d.text[i+1]]; c != 0 {
			return rune(c), 2, nil
		}
		return 0, 0, d.errorAt(i, `Invalid \escape`)
	}
	if r, err = d.codeUnit(i); err != nil || !utf16.IsSurrogate(r) || !strings.HasPrefix(d.text[i+width:], `\u`) {
		return r, width, err
	}
	low, err := d.codeUnit(i + width)
	if joined := utf16.DecodeRune(r, low); joined != unicode.ReplacementChar {
		return joined, 2 * width, nil
	}
	return r, width, err
}

// codeUnit decodes the \uXXXX at an offset.
func (d *decoder) codeUnit(i int) (rune, error) {
	if digits := d.text[i+2:]; len(digits) >= 4 {
		var unit [2]byte
		if _, err := hex.Decode(unit[:], []byte(digits[:4])); err == nil {
			return rune(unit[0])<<8 | rune(unit[1]), nil
		}
	}
	return 0, d.errorAt(i+1, `Invalid \uXXXX escape`)
}

func quoter(ascii bool) func(*object.Thread, object.Value) (object.Value, error) {
	return func(_ *object.Thread, v object.Value) (object.Value, error) {
		s, err := stringArgument(v)
		if err != nil {
			return object.Nil, err
		}
		out := scratch.Bytes.Borrow()
		out.Items = appendQuoted(out.Items, s.String(), ascii)
		return object.TakeStr(out).Value(), nil
	}
}

func appendQuoted(out []byte, s string, ascii bool) []byte {
	var beyond uint64
	if out = append(out, '"'); ascii {
		beyond = highs
	}
	for i := 0; i < len(s); {
		if i+8 <= len(s) {
			word := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
			found := escapedIn(word) | beyondASCII(word)&beyond
			if out = binary.LittleEndian.AppendUint64(out, word); found == 0 {
				i += 8
				continue
			}
			plain := bits.TrailingZeros64(found) / 8
			out, i = out[:len(out)-8+plain], i+plain
		}
		switch c := s[i]; {
		case !needsEscape(c) && (c < unicode.MaxASCII || !ascii):
			out, i = append(out, c), i+1
		case letterFor[c] != 0:
			out, i = append(out, '\\', letterFor[c]), i+1
		default:
			r, size := wtf8.Decode(s[i:])
			out, i = appendCodeUnits(out, r), i+size
		}
	}
	return append(out, '"')
}

func appendCodeUnits(out []byte, r rune) []byte {
	const digits = "0123456789abcdef"
	if r > 0xffff {
		high, low := utf16.EncodeRune(r)
		return appendCodeUnits(appendCodeUnits(out, high), low)
	}
	return append(out, '\\', 'u', digits[r>>12&15], digits[r>>8&15], digits[r>>4&15], digits[r&15])
}
