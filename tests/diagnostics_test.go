package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestDiagnostics runs the sessions about options that only Gorgon has.
func TestDiagnostics(t *testing.T) {
	bin := t.TempDir()
	if err := os.Symlink(gorgonPath(t), filepath.Join(bin, "gorgon")); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "diagnostics",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, environment()...)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
	})
}
