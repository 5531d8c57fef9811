package text

import (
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
