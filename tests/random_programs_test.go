package tests

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

var (
	seeds = flag.String("seeds", "0-200", "the seeds of TestRandomPrograms, as `first-end`")
	modes = flag.String("modes", "off,eager,chaos", "the values of PYTHON_JIT that TestRandomPrograms compares with CPython")
)

const programsPerProcess = 1000

func TestRandomPrograms(t *testing.T) {
	var first, end int
	if _, err := fmt.Sscanf(*seeds, "%d-%d", &first, &end); err != nil || first < 0 || first >= end {
		t.Fatalf("-seeds %s is not a range such as 0-1000", *seeds)
	}
	for ; first < end; first += programsPerProcess {
		from, to := strconv.Itoa(first), strconv.Itoa(min(first+programsPerProcess, end))
		t.Run(from+"-"+to, func(t *testing.T) {
			t.Parallel()
			want := oracleDigests(t, from, to)
			for mode := range strings.FieldsFuncSeq(*modes, func(r rune) bool { return r == ',' }) {
				t.Run(mode, func(t *testing.T) {
					got := runPython(t, gorgonPath(t), []string{"-m", "random_programs", from, to}, "PYTHON_JIT="+mode)
					compareDigests(t, string(got), want)
				})
			}
		})
	}
}

func compareDigests(t *testing.T, got, want string) {
	printed := slices.Collect(strings.Lines(got))
	for line := range strings.Lines(want) {
		if !slices.Contains(printed, line) {
			seed, _, _ := strings.Cut(line, " ")
			t.Errorf("the program with seed %s has other results than on CPython", seed)
		}
	}
}

// oracleDigests runs the programs on CPython, unless the user's cache folder has the outcome.
func oracleDigests(t *testing.T, from, to string) string {
	cpython, err := oracle.Path()
	check(t, err)
	sources, err := filepath.Glob("random_programs/*.py")
	check(t, err)
	version := sha256.New()
	version.Write([]byte(cpython))
	for _, name := range sources {
		source, err := os.ReadFile(name)
		check(t, err)
		version.Write(source)
	}
	cache, err := os.UserCacheDir()
	check(t, err)
	folder := filepath.Join(cache, "gorgon-oracle", fmt.Sprintf("programs-%.8x", version.Sum(nil)))
	check(t, os.MkdirAll(folder, 0o755))
	var digests []byte
	check(t, lockedfile.Transform(filepath.Join(folder, from+"-"+to), func(kept []byte) ([]byte, error) {
		if digests = kept; len(kept) == 0 {
			digests = runPython(t, cpython, []string{"-m", "random_programs", from, to})
		}
		return digests, nil
	}))
	return string(digests)
}
