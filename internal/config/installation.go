package config

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gorgon-py/gorgon/internal/stdlib"
)

// Gorgon's own version.
const (
	Major = 0
	Minor = 1
	Micro = 0
)

// PythonVersion returns the version of the language, such as "3.14.6".
func PythonVersion() string { return fmt.Sprintf("%d.%d.%d", stdlib.Major, stdlib.Minor, stdlib.Micro) }

// Build returns sys.version, in the form that the platform module parses.
func Build() string {
	return fmt.Sprintf("%s free-threading build (Gorgon %d.%d.%d) [%s]", PythonVersion(), Major, Minor, Micro, runtime.Version())
}

// Locate fills in where the running command is.
func (c *Config) Locate() (err error) {
	if c.Binary, err = os.Executable(); err != nil {
		return err
	}
	// As with a zip file, the library's paths lead into the file that holds it.
	c.LibraryDir = filepath.Join(c.Binary, stdlib.Dir)
	if c.Executable = os.Getenv("PYTHONEXECUTABLE"); c.Executable == "" { // as in CPython, whatever -E says
		c.Executable = c.nameOfBinary()
	}
	c.BasePrefix = filepath.Dir(filepath.Dir(c.Binary))
	c.Prefix = c.BasePrefix
	above := filepath.Dir(filepath.Dir(c.Executable))
	if settings, err := os.ReadFile(filepath.Join(above, "pyvenv.cfg")); err == nil {
		c.Prefix = above
		if home := homeOf(string(settings)); home != "" { // Binary may be the environment's own copy
			c.BasePrefix = filepath.Dir(home)
		}
	}
	return nil
}

// homeOf returns the folder of the command that made a virtual environment, from its pyvenv.cfg.
func homeOf(settings string) string {
	for line := range strings.Lines(settings) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "home" {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// nameOfBinary prefers the link that the command was run by, which may be a virtual environment's.
func (c *Config) nameOfBinary() string {
	if len(c.OrigArgv) == 0 {
		return c.Binary
	}
	path, err := exec.LookPath(c.OrigArgv[0])
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if target, _ := filepath.EvalSymlinks(path); err != nil || target != c.Binary {
		return c.Binary
	}
	return path
}
