package syntax

import (
	"errors"
	"strings"
	"testing"
)

// FuzzTokenizer checks that tokens come in order and show text that is on their lines.
func FuzzTokenizer(f *testing.F) {
	for _, src := range samples(f, "grammar.txt") {
		f.Add(src, true)
		f.Add(strings.ReplaceAll(src, "\n", "\r\n"), false)
	}
	f.Fuzz(func(t *testing.T, src string, trivia bool) {
		lines := append(strings.SplitAfter(strings.ToValidUTF8(src, ""), "\n"), "")
		z := NewTokenizer(func() (line string, _ error) {
			line, lines = lines[0], lines[1:]
			return line, nil
		}, trivia, nil)
		for line := int32(0); ; {
			token, ok, err := z.Next()
			if _, known := errors.AsType[*Error](err); err != nil && !known {
				t.Fatal(err)
			}
			if !ok {
				return
			}
			if token.Line < line || !strings.Contains(token.Lines, token.Text) {
				t.Fatalf("%+v after line %d", token, line)
			}
			line = token.EndLine
		}
	})
}
