package tests

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

// TestCommand runs each session in command/ with "python" standing for Gorgon,
// and again for CPython, which shows that the expectations are CPython's.
func TestCommand(t *testing.T) {
	cpython, err := oracle.Path()
	if err != nil {
		t.Fatal(err)
	}
	t.Run("cpython", func(t *testing.T) { runSessions(t, "command", "python", cpython, false) })
	t.Run("gorgon", func(t *testing.T) { runSessions(t, "command", "python", gorgonPath(t), true) })
}

// TestDiagnostics runs the sessions about options that only Gorgon has.
func TestDiagnostics(t *testing.T) {
	runSessions(t, "diagnostics", "gorgon", gorgonPath(t), true)
}

// runSessions runs the sessions in dir, where the interpreter is on the PATH as command.
func runSessions(t *testing.T, dir, command, interpreter string, isGorgon bool) {
	bin := t.TempDir()
	if err := os.Symlink(interpreter, filepath.Join(bin, command)); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment()...)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "gorgon" {
				return false, errors.New("unknown condition")
			}
			return isGorgon, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus,
			"bytes":  writeUnquoted,
		},
	})
}

// expectStatus implements "status N program args...". Death by a signal is -1.
func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N program [args...]")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// writeUnquoted implements "bytes file text", where text has Go's escapes.
func writeUnquoted(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: bytes file text")
	}
	data, err := strconv.Unquote(`"` + args[1] + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(data), 0o666))
}
