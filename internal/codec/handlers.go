package codec

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/text"
	"github.com/gorgon-py/gorgon/internal/ucd"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

// A StandardHandler is an error handler that Python provides.
type StandardHandler struct {
	Name   string
	Handle Handler
	// Last is the last Direction, in the order declared, that it supports.
	Last Direction
}

// StandardHandlers lists the error handlers that Python provides.
var StandardHandlers = [...]StandardHandler{
	{"strict", Strict, Translating},
	{"ignore", ignore, Translating},
	{"replace", Replace, Translating},
	{"backslashreplace", BackslashReplace, Translating},
	{"surrogateescape", SurrogateEscape, Decoding},
	{"surrogatepass", SurrogatePass, Decoding},
	{"xmlcharrefreplace", xmlCharRefReplace, Encoding},
	{"namereplace", nameReplace, Encoding},
}

// Strict fails with the fault.
func Strict(f *Fault) (Repair, error) { return Repair{}, f }

func ignore(f *Fault) (Repair, error) { return Repair{Resume: f.End}, nil }

// Replace substitutes a question mark or the replacement character.
func Replace(f *Fault) (Repair, error) {
	mark, count := string(utf8.RuneError), f.length()
	switch f.Direction {
	case Encoding:
		mark = "?"
	case Decoding:
		count = 1
	}
	if marks := "????????????????"; mark == "?" && count <= len(marks) {
		return Repair{Replacement: marks[:count], Resume: f.End}, nil
	}
	return Repair{Replacement: strings.Repeat(mark, count), Resume: f.End}, nil
}

// replaceEach replaces each bad character or byte with what write appends.
func replaceEach(f *Fault, write func([]byte, rune) []byte) (Repair, error) {
	kind := text.Str
	if f.Direction == Decoding {
		kind = text.Bytes
	}
	var b []byte
	for bad := f.bad(); bad != ""; {
		r, size := kind.First(bad)
		b, bad = write(b, r), bad[size:]
	}
	return Repair{Replacement: text.View(b), Resume: f.End}, nil
}

// BackslashReplace substitutes hexadecimal escape sequences.
func BackslashReplace(f *Fault) (Repair, error) { return replaceEach(f, text.AppendHexEscape) }

func xmlCharRefReplace(f *Fault) (Repair, error) {
	return replaceEach(f, func(b []byte, r rune) []byte {
		return append(strconv.AppendInt(append(b, "&#"...), int64(r), 10), ';')
	})
}

func nameReplace(f *Fault) (Repair, error) {
	return replaceEach(f, func(b []byte, r rune) []byte {
		if name := ucd.Name(r); name != "" {
			return append(b, `\N{`+name+`}`...)
		}
		return text.AppendHexEscape(b, r)
	})
}

// SurrogateEscape carries the bytes 0x80 to 0xFF through text as U+DC80 to U+DCFF.
// It repairs as much of the start of the fault as it can.
func SurrogateEscape(f *Fault) (Repair, error) {
	const base = 0xDC00
	var b []byte
	count, bad := 0, f.bad()
	if f.Direction == Decoding {
		for ; count < min(len(bad), utf8.UTFMax) && bad[count] > maxASCII; count++ {
			b = wtf8.Append(b, base+rune(bad[count]))
		}
	} else {
		for _, r := range wtf8.Runes(bad) {
			if r <= base+maxASCII || r > base+0xFF {
				break
			}
			b, count = append(b, byte(r)), count+1
		}
	}
	if count == 0 {
		return Strict(f)
	}
	return Repair{text.View(b), f.Direction == Encoding, f.Start + count}, nil
}

// SurrogatePass lets a Unicode encoding treat surrogates as other characters.
func SurrogatePass(f *Fault) (Repair, error) {
	form, ok := unicodeForm(f.Codec)
	if !ok {
		return Strict(f)
	}
	if f.Direction == Decoding {
		r, size := form.surrogate(f.Rest)
		if !wtf8.IsSurrogate(r) {
			return Strict(f)
		}
		return Repair{Replacement: wtf8.FromRune(r), Resume: f.Start + size}, nil
	}
	var b []byte
	for _, r := range wtf8.Runes(f.bad()) {
		if !wtf8.IsSurrogate(r) {
			return Strict(f)
		}
		b = form.appendUnit(b, r)
	}
	return Repair{text.View(b), true, f.End}, nil
}

// unicodeForm recognizes the names of UTF-8, UTF-16 and UTF-32.
func unicodeForm(name string) (Form, bool) {
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name)) {
	case "utf8", "cp65001":
		return Form{Unit: 1}, true
	case "utf16", "utf16le":
		return Form{2, LittleEndian}, true
	case "utf16be":
		return Form{2, BigEndian}, true
	case "utf32", "utf32le":
		return Form{4, LittleEndian}, true
	case "utf32be":
		return Form{4, BigEndian}, true
	}
	return Form{}, false
}

// surrogate decodes the start of s on the assumption that it is a surrogate.
func (f Form) surrogate(s string) (r rune, size int) {
	switch {
	case f.Unit == 1 && len(s) >= 3 && !utf8.RuneStart(s[1]) && !utf8.RuneStart(s[2]) && s[0] == 0xED:
		return wtf8.Decode(s)
	case f.Unit > 1 && len(s) >= f.Unit:
		return f.readUnit(s), f.Unit
	}
	return 0, 0
}
