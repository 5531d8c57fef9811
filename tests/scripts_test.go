package tests

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

const (
	gorgonOnlyMarker = "# gorgon only"
	// hangLimit only ends a script that would never finish.
	hangLimit = 5 * time.Minute
)

func TestLanguage(t *testing.T) { runScripts(t, "language") }
func TestTypes(t *testing.T)    { runScripts(t, "types") }
func TestModules(t *testing.T)  { runScripts(t, "modules") }
func TestThreads(t *testing.T)  { runScripts(t, "threads") }

// TestThreadsUnderTheGIL leaves out the ticks policy, which loses updates on purpose.
func TestThreadsUnderTheGIL(t *testing.T) {
	forEachScript(t, "threads", func(t *testing.T, script string) { runScript(t, gorgonPath(t), script, "PYTHON_GIL=1") })
}

func runScripts(t *testing.T, folder string) { forEachScript(t, folder, compareWithOracle) }

func forEachScript(t *testing.T, folder string, test func(t *testing.T, script string)) {
	scripts, err := filepath.Glob(filepath.Join(folder, "*.py"))
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts in %s: %v", folder, err)
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".py"), func(t *testing.T) {
			t.Parallel()
			test(t, script)
		})
	}
}

func compareWithOracle(t *testing.T, script string) {
	source, err := os.ReadFile(script)
	check(t, err)
	gorgonOnly := bytes.HasPrefix(source, []byte(gorgonOnlyMarker))
	var want []byte
	if !gorgonOnly {
		cpython, err := oracle.Path()
		check(t, err)
		want = runScript(t, cpython, script)
	}
	for _, mode := range jitModes() {
		t.Run(mode, func(t *testing.T) {
			got := runScript(t, gorgonPath(t), script, "PYTHON_JIT="+mode)
			if changes := diff.Diff("CPython", want, "Gorgon", got); changes != nil && !gorgonOnly {
				t.Errorf("outputs differ:\n%s", changes)
			}
		})
	}
}

// jitModes returns the values of PYTHON_JIT that every script runs under.
func jitModes() []string {
	if underRaceDetector() { // which cannot see into machine code, so there is none
		return []string{"off"}
	}
	return []string{"on", "eager", "chaos"}
}

// runScript runs script in an empty folder and returns what it printed.
func runScript(t *testing.T, interpreter, script string, variables ...string) []byte {
	t.Helper()
	path, err := filepath.Abs(script)
	check(t, err)
	return runPython(t, interpreter, []string{path}, variables...)
}

func runPython(t *testing.T, interpreter string, args []string, variables ...string) []byte {
	t.Helper()
	here, err := os.Getwd()
	check(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	defer cancel()
	// -P keeps a script such as modules/queue.py from hiding the module it tests.
	cmd := exec.CommandContext(ctx, interpreter, append([]string{"-P", "-s"}, args...)...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(environment(), "PYTHONPATH="+here, "PYTHONPYCACHEPREFIX="+filepath.Join(scratch, "pycache"))
	cmd.Env = append(cmd.Env, variables...)
	cmd.WaitDelay = time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", filepath.Base(interpreter), args, err, stdout, &stderr)
	}
	return stdout
}

// environment returns the variables that every interpreter under test gets,
// so that the developer's own settings don't change a result.
func environment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + scratch,
		"TMPDIR=" + os.TempDir(),
		"LC_ALL=C.UTF-8",
		"GORACE=halt_on_error=1 atexit_sleep_ms=0",
	}
}
