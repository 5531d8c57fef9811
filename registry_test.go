package gorgon_test

import (
	"context"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorgon-py/gorgon"
	"github.com/gorgon-py/gorgon/internal/object"
)

const modulePath = "github.com/gorgon-py/gorgon/"

// outside matches the calls and variables of other modules that reach the operating system, and pure the exceptions.
var (
	outside = regexp.MustCompile(`^((os|os/\w+|syscall|net|net/http|plugin|golang.org/x/(sys/unix|term)|modernc.org/.*)\.\w+\(|os\.Std\w+|net\.DefaultResolver|` +
		`path/filepath\.(Abs|EvalSymlinks|Glob|Walk\w*)\(|time\.(LoadLocation\(|Local)|crypto/x509\.SystemCertPool\(|crypto/tls\.(Dial|Listen|Load)\w*\(|` +
		`runtime/debug\.Set\w+\(|runtime\.GOMAXPROCS\(|` + modulePath + `internal/host\.OS\{)$`)
	pure = regexp.MustCompile(`\.(Errno|Signal|SignalName|WaitStatus|Getpagesize|ByteSliceToString|Cmsg\w+|ParseSocketControlMessage|Major|Minor|Mkdev|NsecToTime\w+)\($`)
)

// doors lists the packages that may reach the operating system themselves, and why that grants a program nothing.
var doors = map[string]string{
	"internal/host":    "it is the host",
	"internal/interp":  "it assembles runtimes, and uses the system only for the command's options",
	"internal/sched":   "it sleeps, and wakes threads through descriptors that no program can name",
	"internal/execmem": "it maps memory for machine code",
	"internal/signals": "only the command hands a runtime its table",
	"internal/config":  "only the command asks it where the executable is",
	"internal/sqlite":  "it opens only names that Host.NativePath has given",
}

// reaches returns the places in a file that reach the operating system.
func reaches(t *testing.T, name string, source any) (found []string) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	check(t, err)
	imported := map[string]string{}
	for _, spec := range file.Imports {
		full, _ := strconv.Unquote(spec.Path.Value)
		if imported[path.Base(full)] = full; spec.Name != nil {
			imported[spec.Name.Name] = full
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		suffix := ""
		if call, ok := n.(*ast.CallExpr); ok {
			n, suffix = call.Fun, "("
		} else if literal, ok := n.(*ast.CompositeLit); ok {
			n, suffix = literal.Type, "{"
		}
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if from, ok := selector.X.(*ast.Ident); ok {
				if use := imported[from.Name] + "." + selector.Sel.Name + suffix; outside.MatchString(use) && !pure.MatchString(use) {
					found = append(found, files.Position(n.Pos()).String()+": "+use)
				}
			}
		}
		return true
	})
	return found
}

func TestModulesUseOnlyTheHost(t *testing.T) {
	wantEqual(t, reaches(t, "x.go", `package x; import system "os"; var _, _ = system.Open("f")`), []string{"x.go:1:43: os.Open("})
	var pending []string
	for _, name := range object.BuiltinModuleNames() {
		fill := runtime.FuncForPC(reflect.ValueOf(object.BuiltinModule(name)).Pointer()).Name()
		folder, _, _ := strings.Cut(strings.TrimPrefix(fill, modulePath), ".")
		pending = append(pending, folder)
	}
	for seen := map[string]bool{}; len(pending) > 0; pending = pending[1:] {
		folder := pending[0]
		if seen[folder] || doors[folder] != "" {
			continue
		}
		seen[folder] = true
		pkg, err := build.ImportDir(folder, 0)
		check(t, err)
		for _, name := range pkg.GoFiles {
			for _, place := range reaches(t, filepath.Join(folder, name), nil) {
				t.Errorf("%s bypasses the host", place)
			}
		}
		for _, imported := range pkg.Imports {
			if folder, ours := strings.CutPrefix(imported, modulePath); ours {
				pending = append(pending, folder)
			}
		}
	}
}

const probe = `
import io, sys
def members(name):
    return [member for member, value in vars(__import__(name)).items() if callable(value) and not member.startswith("__")]

def try_with(name, member, *args):
    try:
        result = getattr(sys.modules[name], member)(*args)
        return repr(result.read(100) if isinstance(result, io.IOBase) else result)
    except BaseException as error:
        return repr(error)
`

// Each function of each built-in module is given the path and the descriptor of a file that the runtime has not been granted.
func TestNoBuiltInModuleReachesAFile(t *testing.T) {
	const secret = "top-secret"
	folder := t.TempDir()
	name := filepath.Join(folder, "file")
	check(t, os.WriteFile(name, []byte(secret), 0o600))
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	check(t, err)
	before, err := file.Stat()
	check(t, err)
	fd := int(file.Fd())
	for _, module := range object.BuiltinModuleNames() {
		rt := start(t, gorgon.Config{MaxMemory: 64 << 20})
		exec(t, rt, probe)
		members, err := gorgon.Call[[]string](t.Context(), rt, "members", module)
		check(t, err)
		for _, member := range members {
			for _, args := range [][]any{{name}, {name + ".new"}, {name, "w"}, {name, 0}, {folder}, {fd}, {fd, len(secret)}, {fd, []byte("x")}} {
				ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond) // some wait for ever
				result, _ := gorgon.Call[string](ctx, rt, "try_with", append([]any{module, member}, args...)...)
				if cancel(); strings.Contains(result, secret) || strings.Contains(result, "['file']") {
					t.Errorf("%s.%s%v gave %s", module, member, args, result)
				}
			}
		}
		_ = rt.Close() // what was registered to run at exit may fail
	}
	after, err := os.Stat(name)
	check(t, err)
	entries, err := os.ReadDir(folder)
	check(t, err)
	position, err := file.Seek(0, io.SeekCurrent)
	wantEqual(t, []any{after.Size(), after.Mode(), after.ModTime(), len(entries), position, err}, []any{before.Size(), before.Mode(), before.ModTime(), 1, int64(0), nil})
	check(t, file.Close())
}
