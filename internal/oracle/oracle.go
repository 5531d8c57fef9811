// Package oracle runs the CPython that ships in the pinned library module.
//
// Tests, generators of fact tables and benchmarks compare Gorgon with it.
// The runtime itself must never import this package.
package oracle

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/kluctl/go-embed-python/python"
)

// Path returns the path of CPython's executable, unpacking it into the user's
// cache folder on first use. A file lock makes that safe across processes.
var Path = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("oracle: %w", err)
	}
	const folderNamedByContent = true
	unpacked, err := python.NewEmbeddedPythonWithTmpDir(filepath.Join(cache, "gorgon-oracle", "cpython"), folderNamedByContent)
	if err != nil {
		return "", fmt.Errorf("oracle: unpacking CPython: %w", err)
	}
	return unpacked.GetExePath()
})

// Command returns a command that runs CPython with the given arguments.
func Command(args ...string) (*exec.Cmd, error) {
	path, err := Path()
	if err != nil {
		return nil, err
	}
	return exec.Command(path, args...), nil
}
