package wtf8

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEveryCodePointRoundTrips(t *testing.T) {
	for r := range rune(utf8.MaxRune + 1) {
		s := FromRune(r)
		first, firstSize := Decode(s + "x")
		last, lastSize := DecodeLast("x" + s)
		if first != r || last != r || firstSize != len(s) || lastSize != len(s) {
			t.Fatalf("%U: decoded as %U (%d bytes) and %U (%d bytes)", r, first, firstSize, last, lastSize)
		}
		if utf8.ValidString(s) == HasSurrogate(s) {
			t.Fatalf("%U: HasSurrogate = %v", r, HasSurrogate(s))
		}
	}
}

func TestPositionsAgreeWithDecoding(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune{'a', 0, 0x7F, 0xE9, 0xD7FF, 0xD800, 0xDC00, 0x1F600}
	for range 2000 {
		var encoded []byte
		var runes []rune
		letters := alphabet[:1+rng.IntN(len(alphabet))]
		for range rng.IntN(40) {
			runes = append(runes, letters[rng.IntN(len(letters))])
			encoded = Append(encoded, runes[len(runes)-1])
		}
		s, n := string(encoded), 0
		for offset, r := range Runes(s) {
			if r != runes[n] || Offset(s, n) != offset || OffsetFromEnd(s, len(runes)-n) != offset {
				t.Fatalf("%q: code point %d is %U at %d, Offset says %d", s, n, r, offset, Offset(s, n))
			}
			n++
		}
		ascii := !slices.ContainsFunc(runes, func(r rune) bool { return r > 0x7F })
		if Count(s) != len(runes) || Offset(s, n) != len(s) || IsASCII(s) != ascii {
			t.Fatalf("%q: Count = %d, Offset(end) = %d, IsASCII = %v", s, Count(s), Offset(s, n), IsASCII(s))
		}
	}
}

func TestCountValidAgreesWithUTF8(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Fields("a plaintext é € \U0001f600 \ud7ff \U0010ffff \x80 \x8f \x90 \x9f \xa0 \xbf \xc1 \xc2 \xe0 \xed \xef \xf0 \xf4 \xf5")
	for range 100_000 {
		s, kinds := "", []int{7, len(pieces)}[rng.IntN(2)]
		for range rng.IntN(8) {
			s += pieces[rng.IntN(kinds)]
		}
		if count, valid := CountValid(s); valid != utf8.ValidString(s) || valid && count != utf8.RuneCountInString(s) {
			t.Fatalf("CountValid(%q) = %d, %v", s, count, valid)
		}
	}
}
