// Package tests checks the gorgon command from outside. README.md describes
// how to add a test.
package tests

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
)

// scratch holds the command under test and its cache of compiled modules.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "gorgon-tests-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

// gorgonPath returns the path of the command under test.
func gorgonPath(t *testing.T) string {
	t.Helper()
	path, err := buildGorgon()
	check(t, err)
	return path
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var buildGorgon = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("GORGON"); path != "" {
		return filepath.Abs(path)
	}
	if err := dependOnSources(); err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "gorgon")
	build := exec.Command("go", "build", "-ldflags=-w", "-o", path)
	if underRaceDetector() {
		build.Args = append(build.Args, "-race", "-pgo=off") // the profile would only double the time that building takes
	}
	build.Args = append(build.Args, "../cmd/gorgon")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

func underRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// dependOnSources lists the source folders, because "go test" reuses a result
// until something that the test process itself looked at changes.
func dependOnSources() error {
	for _, root := range []string{"../cmd", "../internal"} {
		if err := filepath.WalkDir(root, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			return err
		}
	}
	return nil
}
