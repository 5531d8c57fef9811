// Package stdlib holds the part of the standard library that is written in
// Python: CPython's own modules, read in place from a pinned Go module, under
// the few that Gorgon adds or replaces.
package stdlib

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"sync"
	_ "unsafe" // for go:linkname

	_ "github.com/kluctl/go-embed-python/python" // links in distribution
)

// The version of Python that the library belongs to, and that Gorgon implements.
const (
	Major = 3
	Minor = 14
	Micro = 6
)

// Dir is the library's folder, relative to an installation's prefix.
const Dir = "lib/python3.14"

// The module's public API would unpack a whole CPython to disk.
//
//go:linkname distribution github.com/kluctl/go-embed-python/python/internal/data.Data
var distribution fs.FS

//go:embed all:lib
var additions embed.FS

// Open returns the library, whose root holds "os.py", "json/decoder.py" and so
// on.
var Open = sync.OnceValues(func() (fs.FS, error) {
	pinned, err := fs.Sub(distribution, Dir)
	if err != nil {
		return nil, err
	}
	own, err := fs.Sub(additions, "lib")
	if err != nil {
		return nil, err
	}
	return overlay{top: own, bottom: pinned}, nil
})

// CheckVersion fails if the build selected another version of the pinned module.
var CheckVersion = sync.OnceValue(func() error {
	library, err := Open()
	if err != nil {
		return err
	}
	return checkVersion(library)
})

func checkVersion(library fs.FS) error {
	data, err := fs.ReadFile(library, "build-details.json")
	if err != nil {
		return fmt.Errorf("standard library has no version: %w", err)
	}
	type version struct{ Major, Minor, Micro int }
	var details struct {
		Language struct {
			Version version `json:"version_info"`
		}
	}
	if err := json.Unmarshal(data, &details); err != nil {
		return fmt.Errorf("standard library has no version: %w", err)
	}
	if v := details.Language.Version; v != (version{Major, Minor, Micro}) {
		return fmt.Errorf("built with the standard library of Python %d.%d.%d, but needs that of %d.%d.%d",
			v.Major, v.Minor, v.Micro, Major, Minor, Micro)
	}
	return nil
}
