package text

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

const parseInPython = `
import string, sys
for template in sys.stdin.read().split("\n"):
    try:
        for literal, name, spec, conversion in string.Formatter().parse(template):
            print(literal, name is not None, name or "", ord(conversion or "\0"), spec or "", end=";")
    except ValueError as error:
        print(error, end="")
    print()
`

func describePieces(template string) (description string) {
	for template != "" {
		var p Piece
		rest, err := p.Parse(template)
		if err != nil {
			return description + err.Error()
		}
		hasField := map[bool]string{true: "True", false: "False"}[p.HasField]
		description += fmt.Sprintf("%s %s %s %d %s;", p.Literal, hasField, p.Name, p.Conversion, p.Spec)
		template = rest
	}
	return description
}

func TestPiecesAgreeWithCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	alphabet := []rune("{{{}}}[]!:.aé")
	templates := make([]string, 20_000)
	for i := range templates {
		for range rng.IntN(9) {
			templates[i] += string(alphabet[rng.IntN(len(alphabet))])
		}
	}
	want := strings.Split(string(oracle.Run(t, parseInPython, []byte(strings.Join(templates, "\n")))), "\n")
	for i, template := range templates {
		if got := describePieces(template); got != want[i] {
			t.Errorf("%q: got %q, want %q", template, got, want[i])
		}
	}
}

func FuzzTemplateParsersMakeProgress(f *testing.F) {
	for _, seed := range []string{"{0.a[b]!r:>{1}}", ".a[0]", "(a(b))s", "-+ #010.*ld"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) {
		if s == "" {
			return
		}
		check := func(parser, rest string, err error) {
			if err == nil && (rest == s || !strings.HasSuffix(s, rest)) {
				t.Errorf("%s(%q) left %q", parser, s, rest)
			}
		}
		rest, err := new(Piece).Parse(s)
		check("Parse", rest, err)
		_, rest, err = NextStep(s)
		check("NextStep", rest, err)
		_, rest, err = CutKey(s)
		check("CutKey", rest, err)
		rest, err = Str.ParseDirective(new(Directive), s)
		check("ParseDirective", rest, err)
	})
}
