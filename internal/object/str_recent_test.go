package object

import (
	"math/rand/v2"
	"testing"
	"unicode/utf8"
)

func TestShortStrsKeepTheirTextWhetherOrNotTheyRecur(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(pieces []string) (s string) {
		for range rng.IntN(7) {
			s += pieces[rng.IntN(len(pieces))]
		}
		return s
	}
	for _, pieces := range [][]string{{"a", "\x00"}, {"a", "b", "cde", "\x00", "é", "€", "\U0001f600"}} {
		for range 50_000 {
			head, tail := random(pieces), random(pieces)
			whole := head + tail
			for want, s := range map[string]*Str{head: NewStr(whole[:len(head)]), whole: NewStr(head).Concat(NewStr(tail))} {
				if s.String() != want || s.Len() != utf8.RuneCountInString(want) {
					t.Fatalf("%q became %q, of length %d", want, s, s.Len())
				}
			}
		}
	}
}
