package armor

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

func infallible(f func(string) []byte) func(string) ([]byte, error) {
	return func(s string) ([]byte, error) { return f(s), nil }
}

var quotedPieces = "a|.|_|=|3D|f| |\t|\r|\n|\r\n|\x00|\xe9|" + strings.Repeat("x", 36)

// conversions pairs each function with the same in Python, and with the pieces that its input is made of.
var conversions = []struct {
	python, pieces string
	convert        func(string) ([]byte, error)
}{
	{"a2b_base64(x)", "a|b/|+9Z|=|==|\n|:", func(s string) ([]byte, error) { return DecodeBase64(s, false) }},
	{"a2b_base64(x, strict_mode=True)", "a|b/|+9Z|abcd|=|==|\n", func(s string) ([]byte, error) { return DecodeBase64(s, true) }},
	{"bytes.fromhex(x)", "0a|F9|1| |\n|g", DecodeSpacedHex},
	{"b2a_hex(x, ':', 3)", "a|\xff", infallible(func(s string) []byte { return EncodeHex([]byte(s), ':', 3) })},
	{"b2a_hex(x, ':', -2)", "a|\xff", infallible(func(s string) []byte { return EncodeHex([]byte(s), ':', -2) })},
	{"a2b_uu(x)", "!|#|A| |`|\n|~", DecodeUU},
	{"b2a_uu(x, backtick=True)", quotedPieces, func(s string) ([]byte, error) { return EncodeUU(s, true) }},
	{"a2b_qp(x, True)", quotedPieces, infallible(func(s string) []byte { return DecodeQuotedPrintable(s, true) })},
	{"b2a_qp(x)", quotedPieces, infallible(QuotedPrintable{IsText: true}.Encode)},
	{"b2a_qp(x, header=True)", quotedPieces, infallible(QuotedPrintable{IsText: true, Header: true}.Encode)},
	{"b2a_qp(x, True, False)", quotedPieces, infallible(QuotedPrintable{QuoteTabs: true}.Encode)},
}

const convertInPython = `
import sys
from binascii import *
for line in sys.stdin:
    expression, data = line.split(";")
    x = bytes.fromhex(data)
    try:
        print(eval(expression).hex())
    except ValueError as error:
        print(error)
`

func TestConversionsAgreeWithCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	var cases, got []string
	for _, c := range conversions {
		pieces := strings.Split(c.pieces, "|")
		for range 3000 {
			in := ""
			for range rng.IntN(12) {
				in += pieces[rng.IntN(len(pieces))]
			}
			cases = append(cases, fmt.Sprintf("%s;%x", c.python, in))
			if out, err := c.convert(in); err != nil {
				got = append(got, err.Error())
			} else {
				got = append(got, fmt.Sprintf("%x", out))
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

func FuzzRoundTrips(f *testing.F) {
	f.Add([]byte(quotedPieces))
	f.Fuzz(func(t *testing.T, data []byte) {
		quoted := QuotedPrintable{Header: true}.Encode(string(data))
		if got := DecodeQuotedPrintable(string(quoted), true); !bytes.Equal(got, data) {
			t.Errorf("quoted-printable gave back %q", got)
		}
		if got, err := DecodeSpacedHex(string(EncodeHex(data, ' ', 3))); err != nil || !bytes.Equal(got, data) {
			t.Errorf("hexadecimal gave back %q, %v", got, err)
		}
		if line, err := EncodeUU(string(data), false); err == nil {
			if got, err := DecodeUU(string(line)); err != nil || !bytes.Equal(got, data) {
				t.Errorf("uuencoding gave back %q, %v", got, err)
			}
		}
	})
}
