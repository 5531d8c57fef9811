package codec

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/oracle"
	"github.com/gorgon-py/gorgon/internal/wtf8"
)

type (
	decodeFunc func(in string, final bool, handler Handler) (string, int, error)
	encodeFunc func(s string, handler Handler) (string, error)
)

func infallible(encode func(string) string) encodeFunc {
	return func(s string, _ Handler) (string, error) { return encode(s), nil }
}

func decodeUnicodeEscape(in string, final bool, handler Handler) (string, int, error) {
	s, consumed, _, err := DecodeUnicodeEscape(in, final, handler)
	return s, consumed, err
}

const (
	utf16Pieces  = "\x00|\xd8|\xdc|a|\xff\xfe|\xfe\xff|\xd8\xd8|\xdc\xdc"
	utf32Pieces  = "\x00|\x00\x00|\xd8|\x11|\x01|\xff\xfe\x00\x00|\x00\x00\xfe\xff|\x00\xd8\x00\x00"
	escapePieces = `\|\|\x|\u|\U|\N|{|}|\N{DIGIT ONE}|0|00|0010|7|f|F|g|n|+|_|` + "\n|\xe9"
)

// codecs lists each codec with the pieces that its test input is made of.
var codecs = []struct {
	name   string
	encode encodeFunc
	decode decodeFunc
	pieces string
}{
	{"utf_8", EncodeUTF8, DecodeUTF8, "a|\x80|\x90|\xa0|\xbf|\xc0|\xc2|\xe0|\xed|\xef\xbf\xbd|\xf0|\xf4|\xf5"},
	{"utf_7", infallible(EncodeUTF7), DecodeUTF7, "+|+|-|A|2AA|3AA|2ADcAA|g|/|!|\x80"},
	{"utf_16", Form{2, Marked}.Encode, Form{2, Marked}.Decode, utf16Pieces},
	{"utf_16_be", Form{2, BigEndian}.Encode, Form{2, BigEndian}.Decode, utf16Pieces},
	{"utf_32", Form{4, Marked}.Encode, Form{4, Marked}.Decode, utf32Pieces},
	{"utf_32_le", Form{4, LittleEndian}.Encode, Form{4, LittleEndian}.Decode, utf32Pieces},
	{"unicode_escape", infallible(EncodeUnicodeEscape), decodeUnicodeEscape, escapePieces},
	{"raw_unicode_escape", infallible(EncodeRawUnicodeEscape), DecodeRawUnicodeEscape, escapePieces},
	{"ascii", EncodeASCII, nil, ""},
	{"latin_1", EncodeLatin1, nil, ""},
}

const textPieces = "a|+|-|~|\\|\n|\x00|\x7f|é|€|😀|\xed\xa0\x80|\xed\xb2\x80|\xed\xb3\xbf"

const convertInPython = `
import codecs, sys, warnings
warnings.simplefilter("ignore")
for line in sys.stdin:
    function, errors, final, data = line.split(",")
    data = bytes.fromhex(data)
    try:
        if final:
            text, consumed = getattr(codecs, function)(data, errors, final == "true")
            print(text.encode("utf-8", "surrogatepass").hex(), consumed)
        else:
            print(getattr(codecs, function)(data.decode("utf-8", "surrogatepass"), errors)[0].hex(), 0)
    except UnicodeError as e:
        print(e.encoding, e.start, e.end, e.reason)
`

func outcome(s string, consumed int, err error) string {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fmt.Sprint(fault.Codec, " ", fault.Start, fault.End, " ", fault.Reason)
	}
	return fmt.Sprintf("%x %d", s, consumed)
}

func sample(rng *rand.Rand, pieces string) (s string) {
	choices := strings.Split(pieces, "|")
	for range rng.IntN(7) {
		s += choices[rng.IntN(len(choices))]
	}
	return s
}

func TestCodecsAgreeWithCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var cases, got []string
	for range 3000 {
		for _, c := range codecs {
			handler := StandardHandlers[rng.IntN(len(StandardHandlers))]
			s := sample(rng, textPieces)
			encoded, err := c.encode(s, handler.Handle)
			cases = append(cases, fmt.Sprintf("%s_encode,%s,,%x", c.name, handler.Name, s))
			got = append(got, outcome(encoded, 0, err))
			if c.decode != nil && handler.Last >= Decoding {
				in, final := sample(rng, c.pieces), rng.IntN(2) == 0
				cases = append(cases, fmt.Sprintf("%s_decode,%s,%v,%x", c.name, handler.Name, final, in))
				got = append(got, outcome(c.decode(in, final, handler.Handle)))
			}
		}
	}
	want := strings.Split(string(oracle.Run(t, convertInPython, []byte(strings.Join(cases, "\n")))), "\n")
	for i := range cases {
		if got[i] != want[i] {
			t.Errorf("%s: got %q, want %q", cases[i], got[i], want[i])
		}
	}
}

func FuzzDecodersGiveWellFormedText(f *testing.F) {
	for _, c := range codecs {
		f.Add(c.pieces, true)
	}
	f.Fuzz(func(t *testing.T, in string, final bool) {
		for _, c := range codecs {
			if c.decode == nil {
				continue
			}
			s, consumed, err := c.decode(in, final, Replace)
			if err != nil || consumed > len(in) || final && consumed < len(in) {
				t.Fatalf("%s: consumed %d of %d bytes, error %v", c.name, consumed, len(in), err)
			}
			for i, r := range wtf8.Runes(s) {
				if r > utf8.MaxRune || !strings.HasPrefix(s[i:], wtf8.FromRune(r)) {
					t.Fatalf("%s: malformed text %q", c.name, s)
				}
			}
		}
	})
}
