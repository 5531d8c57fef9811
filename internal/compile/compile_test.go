package compile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	bc "github.com/gorgon-py/gorgon/internal/bytecode"
	"github.com/gorgon-py/gorgon/internal/constant"
	"github.com/gorgon-py/gorgon/internal/oracle"
	"github.com/gorgon-py/gorgon/internal/stdlib"
	"github.com/gorgon-py/gorgon/internal/syntax"
)

var modes = map[string]syntax.Mode{"exec": syntax.ModeExec, "eval": syntax.ModeEval, "single": syntax.ModeSingle}

// compileChecked fails the test if the compiler makes code that the checker rejects.
func compileChecked(t testing.TB, source, mode string, opts Options) (*bc.Code, error) {
	t.Helper()
	root, err := syntax.Parse(source, syntax.Options{Mode: modes[mode]})
	if err != nil {
		return nil, err
	}
	code, err := Compile(root, opts)
	if err == nil {
		check(t, code)
	}
	return code, err
}

func check(t testing.TB, code *bc.Code) {
	t.Helper()
	listing, err := bc.Check(code, len(code.Consts))
	if err != nil {
		t.Fatalf("%s:%d: %s: %v", code.Filename, code.FirstLine, code.QualName, err)
	}
	for _, in := range listing.Instrs {
		if in.Op != bc.Op(code.Code[in.Offset]) && code.LocalsPlusKinds[in.Arg]&bc.KindCell == 0 {
			t.Errorf("%s:%d: %s: the load at %d needs a check", code.Filename, code.FirstLine, code.QualName, in.Offset)
		}
	}
	for _, v := range code.Consts {
		if inner, ok := v.(*bc.Code); ok {
			check(t, inner)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readFile(name string) string { return string(must(os.ReadFile(name))) }

func readLibrary(name string) string { return string(must(fs.ReadFile(must(stdlib.Open()), name))) }

func TestLibraryCompiles(t *testing.T) {
	count := 0
	err := fs.WalkDir(must(stdlib.Open()), ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".py") {
			count++
			if _, err := compileChecked(t, readLibrary(name), "exec", Options{Filename: name}); err != nil {
				t.Errorf("%s:%v", name, err)
			}
		}
		return err
	})
	if err != nil || count < 500 {
		t.Errorf("compiled %d modules: %v", count, err)
	}
}

func TestSameCodeAsCPython(t *testing.T) {
	var cases constant.Tuple
	add := func(name, source, mode string, optimize int) {
		code := must(compileChecked(t, source, mode, Options{Filename: name, Optimize: optimize}))
		cases = append(cases, constant.Tuple{source, mode, int64(optimize), code})
	}
	for _, name := range strings.Fields(`annotationlib argparse asyncio/base_events asyncio/taskgroups contextlib
		dataclasses enum functools pathlib/__init__ re/_parser statistics string/templatelib tomllib/_parser
		traceback typing _colorize _pyrepl/utils`) {
		add(name, readLibrary(name+".py"), "exec", 0)
	}
	add("-O", readLibrary("_pydatetime.py"), "exec", 1)
	add("-OO", readLibrary("fractions.py"), "exec", 2)
	add("eval", "[x for x in y if x] or (lambda: z)", "eval", 0)
	add("single", "for x in y:\n 'text'\n def f(): x\n", "single", 0)
	if differences := oracle.Run(t, readFile("testdata/same_code.py"), marshal(cases)); len(differences) > 0 {
		t.Errorf("%s", differences)
	}
}

func TestCPythonPassesLanguageTestsOnOurCode(t *testing.T) {
	const run = `import marshal, sys; sys.path.insert(0, sys.argv.pop()); exec(marshal.load(sys.stdin.buffer))`
	tests := must(filepath.Abs("../../tests"))
	scripts := must(filepath.Glob(filepath.Join(tests, "language", "*.py")))
	if len(scripts) == 0 {
		t.Fatal("found no scripts")
	}
	for _, script := range scripts {
		source := readFile(script)
		if strings.HasPrefix(source, "# gorgon only") {
			continue
		}
		t.Run(filepath.Base(script), func(t *testing.T) {
			t.Parallel()
			code := must(compileChecked(t, source, "exec", Options{Filename: script}))
			oracle.Run(t, run, marshal(code), tests)
		})
	}
}

// diagnosticCases returns programs that have an error or a warning, or nearly do.
func diagnosticCases() []string {
	cases := strings.Split(strings.TrimSpace(readFile("testdata/diagnostics.txt")), "\n")
	for i, line := range cases {
		cases[i] = strings.ReplaceAll(line, `\n`, "\n")
	}
	for _, depth := range []int{maxEnclosures, maxEnclosures + 1} {
		cases = append(cases, "with "+strings.Repeat("a, ", depth-1)+"a: pass")
	}
	return append(cases, strings.Repeat("a, ", 256)+"*b = c")
}

func TestDiagnostics(t *testing.T) {
	var sources constant.Tuple
	for _, source := range diagnosticCases() {
		sources = append(sources, source)
	}
	want := strings.Split(string(oracle.Run(t, readFile("testdata/diagnose.py"), marshal(sources))), "\n")
	for i, source := range sources {
		var got strings.Builder
		_, err := compileChecked(t, source.(string), "exec", Options{Warn: func(w syntax.Warning) error {
			fmt.Fprintf(&got, "%d: %s; ", w.Line, w.Msg)
			return nil
		}})
		if e, ok := errors.AsType[*syntax.Error](err); ok {
			fmt.Fprintf(&got, "%d:%d-%d:%d %s", e.Line, e.Offset, e.EndLine, e.EndOffset, e.Msg)
		} else {
			got.WriteString("ok")
		}
		if got.String() != want[i] {
			t.Errorf("%q:\n got %s\nwant %s", source, &got, want[i])
		}
	}
}

func TestWarningAsError(t *testing.T) {
	_, err := compileChecked(t, "x is 1", "eval", Options{Warn: func(syntax.Warning) error { return syntax.ErrWarningIsError }})
	if e, ok := errors.AsType[*syntax.Error](err); !ok || !strings.HasPrefix(e.Msg, `"is" with 'int' literal`) {
		t.Errorf("got %v", err)
	}
}

func TestTopLevelAwait(t *testing.T) {
	for source, want := range map[string]bc.Flags{"await x": bc.FlagCoroutine, "[x async for x in y]": bc.FlagCoroutine, "x": 0} {
		if got := must(compileChecked(t, source, "exec", Options{TopLevelAwait: true})).Flags; got != want {
			t.Errorf("%s: flags are %#x, want %#x", source, got, want)
		}
	}
}

func TestDeepTreeIsRefused(t *testing.T) {
	_, err := compileChecked(t, "x"+strings.Repeat(".y", 100_000), "eval", Options{})
	if e, ok := errors.AsType[*syntax.Error](err); !ok || e.Class != syntax.RecursionError {
		t.Errorf("got %v", err)
	}
}

// FuzzCompile requires that any source is either refused or becomes valid code.
func FuzzCompile(f *testing.F) {
	for _, source := range diagnosticCases() {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, _ = compileChecked(t, strings.ToValidUTF8(source, "?"), "exec", Options{TopLevelAwait: true})
	})
}

func BenchmarkCompile(b *testing.B) {
	source := readLibrary("typing.py")
	root := must(syntax.Parse(source, syntax.Options{}))
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		must(Compile(root, Options{}))
	}
}
