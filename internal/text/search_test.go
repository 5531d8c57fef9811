package text

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLastIndexAtEveryPosition(t *testing.T) {
	const size = 3300
	for _, needle := range []string{"", "b", "ab", "aba", "b" + strings.Repeat("a", 200)} {
		for at := range size {
			s := strings.Repeat("a", at) + "b" + strings.Repeat("a", size-at-1)
			if got, want := LastIndex(s, needle), strings.LastIndex(s, needle); got != want {
				t.Fatalf("needle of %d bytes, b at %d: got %d, want %d", len(needle), at, got, want)
			}
		}
	}
}

func TestByteSearchesAgreeWithStrings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		b := make([]byte, rng.IntN(40))
		for i := range b {
			b[i] = "\n\r\x0b\x8a\x00aaaaaaaaaaaaaaa"[rng.IntN(20)]
		}
		s := string(b)
		if IndexLineEnd(s) != strings.IndexAny(s, "\r\n") || Index(s, "\n") != strings.Index(s, "\n") {
			t.Fatalf("wrong offset in %q", s)
		}
	}
}

func TestIndexAgreesWithStrings(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	random := func(size int) string {
		b := make([]byte, size)
		for i := range b {
			b[i] = "aabc"[rng.IntN(4)]
		}
		return string(b)
	}
	for range 20_000 {
		s, needle := random(rng.IntN(300)), random(rng.IntN(7))
		if Index(s, needle) != strings.Index(s, needle) || LastIndex(s, needle) != strings.LastIndex(s, needle) {
			t.Fatalf("wrong offset of %q in %q", needle, s)
		}
	}
}
