package syntax

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/gorgon-py/gorgon/internal/stdlib"
)

func samples(t testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n--\n")
}

func libraryFile(t testing.TB, name string) string {
	library, err := stdlib.Open()
	if err != nil {
		t.Fatal(err)
	}
	data, err := fs.ReadFile(library, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTreesAgreeWithCPython(t *testing.T) {
	var cases []parseCase
	for _, src := range samples(t, "grammar.txt") {
		if _, err := Parse(src, Options{}); err != nil {
			t.Errorf("%q: %v", src, err)
		}
		cases = append(cases, parseCase{Source: src}, parseCase{Source: strings.ReplaceAll(src, "\n", "\r\n"), Flags: TypeComments})
	}
	for _, name := range []string{"dataclasses.py", "annotationlib.py", "asyncio/tasks.py"} {
		cases = append(cases, parseCase{Source: libraryFile(t, name)})
	}
	agree(t, cases)
}

func TestErrorsAgreeWithCPython(t *testing.T) {
	var cases []parseCase
	for _, src := range samples(t, "mistakes.txt") {
		cases = append(cases, parseCase{Source: src}, parseCase{Source: "é = 1\n" + src, Strict: true})
	}
	agree(t, cases)
}

func TestModesAgreeWithCPython(t *testing.T) {
	var cases []parseCase
	for _, src := range []string{
		"", "\n", "a", "a\n\n", "a, b", " a", "a\nb", "a # c\n# d", "a +", "a = 1", "(a,", "'''a", "a \\\n", "a != b", "a <> b",
		"if a:", "if a:\n b", "if a:\n b\n", "try:\n a\n", "@a\n", "() -> a", "(a, *b, **c) -> d", "(*a, b) -> c", "(a,) -> b",
	} {
		for mode := ModeExec; mode <= ModeFuncType; mode++ {
			for _, flags := range []Flags{0, DontImplyDedent | AllowIncompleteInput, BarryAsFLUFL} {
				cases = append(cases, parseCase{Source: src, Mode: mode, Flags: flags})
			}
		}
	}
	agree(t, cases)
}

func TestDeepNestingIsAnError(t *testing.T) {
	for _, unit := range []string{"-", "not ", "lambda: ", "a if b else ", "a ** ", "(", "f'{", "a b ", "lambda a="} {
		if _, err := Parse(strings.Repeat(unit, 100_000)+"a", Options{}); err == nil {
			t.Errorf("100,000 times %q parsed", unit)
		}
	}
	if _, err := Parse("if a: b\n"+strings.Repeat("elif a: b\n", 100_000), Options{}); err == nil {
		t.Error("100,000 elifs parsed")
	}
}

// Without memoization, diagnosing these would never end.
func TestNestedMistakesAreDiagnosed(t *testing.T) {
	for _, unit := range []string{"(", "[", "{", "f(", "a[", "{a:", "f(a=", "[*", "(a,", "[a for ", "(lambda a=", "(a if "} {
		if _, err := Parse(strings.Repeat(unit, 150)+"$", Options{}); err == nil {
			t.Errorf("%q parsed", unit)
		}
	}
}

// checkParse fails unless src gives an *Error, or a valid tree whose expressions survive Unparse.
func checkParse(t *testing.T, src string, opts Options) {
	root, err := Parse(src, opts)
	if err != nil {
		if _, ok := errors.AsType[*Error](err); !ok {
			t.Fatalf("%q: %v", src, err)
		}
		return
	}
	if err := Validate(root); err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	if e, ok := root.(*Expression); ok && !strings.ContainsAny(src, `'"`) {
		text := Unparse(e.Body)
		if again, err := Parse(text, Options{Mode: ModeEval}); err != nil || Unparse(again.(*Expression).Body) != text {
			t.Fatalf("%q unparses to %q: %v", src, text, err)
		}
	}
}

func TestSplicedSources(t *testing.T) {
	sources := append(samples(t, "grammar.txt"), samples(t, "mistakes.txt")...)
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		a, b := sources[random.IntN(len(sources))], sources[random.IntN(len(sources))]
		src := strings.ToValidUTF8(a[:random.IntN(len(a)+1)]+b[random.IntN(len(b)):], "")
		checkParse(t, strings.TrimPrefix(src, "x = "), Options{Mode: Mode(random.IntN(3)), Flags: Flags(random.Uint32())})
	}
}

func FuzzParse(f *testing.F) {
	for _, src := range append(samples(f, "grammar.txt"), samples(f, "mistakes.txt")...) {
		f.Add(src, uint8(0), uint32(0))
	}
	f.Fuzz(func(t *testing.T, src string, mode uint8, flags uint32) {
		checkParse(t, strings.ToValidUTF8(src, ""), Options{Mode: Mode(mode % 4), Flags: Flags(flags)})
	})
}

func TestUnparse(t *testing.T) {
	for _, src := range []string{
		"(a + b) * -c ** (d ** e) ** f", "(a, (b,), ())", "a[b:c, ::d, *e]", "1 .real", "(yield)", "(a := 1)",
		"lambda a, /, b=1, *c, d=2, **e: a if b else c", "f(a for a in b if c)", "f(*a, b=c, **d)", "{a: b, **c}",
		"not a < b is not c and (d or e)", `f'{a!r:>{b}} {{ { {1}}'`, `t'{a  +  b}'`, "[1e309, 2j, b'a', u'b', ...]",
	} {
		root, err := Parse(src, Options{Mode: ModeEval})
		if err != nil {
			t.Fatal(err)
		}
		if got := Unparse(root.(*Expression).Body); got != src {
			t.Errorf("got %s, want %s", got, src)
		}
	}
}

func TestDecode(t *testing.T) {
	other := func(_, encoding string) (string, error) { return "by " + encoding, nil }
	for data, want := range map[string]string{
		"\xef\xbb\xbfa\r\nb\r":                   "a\nb\n",
		"\n# -*- coding: Latin_1-unix -*-\n\xe9": "\n# -*- coding: Latin_1-unix -*-\né",
		"#!python\n# vim: fileencoding=cp1252":   "by cp1252",
		"a\n# coding: cp1252":                    "a\n# coding: cp1252",
		"\xef\xbb\xbf# coding: cp1252":           "1:0: SyntaxError: encoding problem: cp1252 with BOM",
		"a\nb\x00":                               "2:0: SyntaxError: source code cannot contain null bytes",
		"a\né\xff": `2:2: SyntaxError: Non-UTF-8 code starting with '\xff' in file m.py on line 2, ` +
			"but no encoding declared; see https://peps.python.org/pep-0263/ for details",
	} {
		got, err := Decode(data, "m.py", other)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", data, got, want)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	src := libraryFile(b, "argparse.py")
	b.SetBytes(int64(len(src)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(src, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
