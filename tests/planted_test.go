package tests

import (
	"bytes"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var long = flag.Bool("long", false, "run the diagnostics' long checks: 1,000 schedules, 100 repeats of a seed, and the workloads")

// A planted program has a bug in bug.py, and none in fixed.py.
type planted struct {
	dir string
	// finds is the tool that must report it, with names in the report.
	finds, names string
	canFail      bool
}

func eachPlanted(t *testing.T, test func(t *testing.T, p planted)) {
	paths, err := filepath.Glob("planted/*.txtar")
	if err != nil || len(paths) < 20 {
		t.Fatalf("found %d programs: %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			field := func(name string) string {
				return string(regexp.MustCompile("(?m)^" + name + ": (.*)$").FindSubmatch(archive.Comment)[1])
			}
			p := planted{t.TempDir(), field("finds"), field("names"), field("fails") == "yes"}
			if err := txtar.Write(archive, p.dir); err != nil {
				t.Fatal(err)
			}
			test(t, p)
		})
	}
}

// runIn returns the exit status of the command, and all that it printed.
func runIn(t *testing.T, dir string, args ...string) (status int, output string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), gorgonPath(t), args...)
	command.Dir, command.Env = dir, environment()
	printed, err := command.CombinedOutput()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else if err != nil {
		t.Fatal(err)
	}
	return status, string(printed)
}

// The argument "meet" has a program arrange the timing that its deadlock needs.
func TestPlantedBugsAreReported(t *testing.T) {
	eachPlanted(t, func(t *testing.T, p planted) {
		want := map[string]struct {
			status int
			prefix string
		}{"race": {66, "gorgon: data race"}, "deadlock": {67, "gorgon: deadlock"}}[p.finds]
		// With no GIL, a write that lands between a test's probe and its load hides a lucky race.
		gil := map[bool]string{false: "gil=1", true: "gil=0"}[*long || p.finds == "deadlock"]
		status, output := runIn(t, p.dir, "-X", p.finds, "-X", gil, "bug.py", "meet")
		if status != want.status || !strings.Contains(output, want.prefix) || !strings.Contains(output, p.names) {
			t.Errorf("bug.py: status %d, want %d and a report with %q:\n%s", status, want.status, p.names, output)
		}
		if status, output := runIn(t, p.dir, "-X", "race", "-X", "deadlock", "fixed.py", "meet"); status != 0 || output != "" {
			t.Errorf("fixed.py: status %d:\n%s", status, output)
		}
	})
}

var (
	seedOption = regexp.MustCompile(`-X (schedule=\d+) bug\.py`)
	address    = regexp.MustCompile(`0x[0-9a-f]+`)
)

func TestExploreFindsAndRepeatsPlantedBugs(t *testing.T) {
	repeats, fixedRuns := 2, "3"
	if *long {
		repeats, fixedRuns = 100, "100"
	}
	eachPlanted(t, func(t *testing.T, p planted) {
		if name := filepath.Base(t.Name()); !*long && !slices.Contains([]string{"lost_update", "lock_order"}, name) {
			t.Skip("needs -long")
		}
		if status, output := runIn(t, p.dir, "-m", "gorgon.explore", "--runs", fixedRuns, "-X", "race", "fixed.py"); status != 0 {
			t.Errorf("fixed.py: status %d:\n%s", status, output)
		}
		if !p.canFail {
			return
		}
		status, output := runIn(t, p.dir, "-m", "gorgon.explore", "--timeout", "600", "bug.py")
		seed := seedOption.FindStringSubmatch(output)
		if status != 1 || seed == nil || !strings.Contains(output, "matter") {
			t.Fatalf("bug.py: status %d:\n%s", status, output)
		}
		t.Log(regexp.MustCompile(`Schedule .* fails.*`).FindString(output), strings.Count(output, "runs next"), "switches matter")
		checkRepeats(t, p.dir, seed[1], repeats)
	})
}

func checkRepeats(t *testing.T, dir, option string, repeats int) {
	var first []byte
	for i := range repeats {
		status, output := runIn(t, dir, "-X", option, "-X", "schedule_log=log", "bug.py")
		if status == 0 && !strings.Contains(output, "Exception in thread") {
			t.Fatalf("run %d of -X %s did not fail", i+1, option)
		}
		switches, err := os.ReadFile(filepath.Join(dir, "log"))
		if err != nil {
			t.Fatal(err)
		}
		if seen := append(switches, address.ReplaceAllString(output, "")...); first == nil {
			first = seen
		} else if !bytes.Equal(seen, first) {
			t.Fatalf("run %d of -X %s gave\n%s\nafter\n%s", i+1, option, seen, first)
		}
	}
}

func TestWorkloadsCauseNoReport(t *testing.T) {
	if !*long {
		t.Skip("needs -long")
	}
	paths, err := filepath.Glob("../benchmarks/*.py")
	if err != nil || len(paths) == 0 {
		t.Fatal("no workloads: ", err)
	}
	for _, path := range paths {
		if status, output := runIn(t, ".", "-X", "race", "-X", "deadlock", path, "4"); status != 0 || strings.Contains(output, "gorgon:") {
			t.Errorf("%s: status %d:\n%s", path, status, output)
		}
	}
}
