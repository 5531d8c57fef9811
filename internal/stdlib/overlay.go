package stdlib

import (
	"io/fs"
	"slices"
	"strings"
)

// overlay is a file system in which top's files hide bottom's. Only ReadDir
// merges a folder that both have.
type overlay struct{ top, bottom fs.FS }

func (o overlay) Open(name string) (fs.File, error) {
	if file, err := o.top.Open(name); err == nil {
		return file, nil
	}
	return o.bottom.Open(name)
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	upper, topErr := fs.ReadDir(o.top, name)
	lower, err := fs.ReadDir(o.bottom, name)
	if topErr != nil {
		return lower, err
	}
	entries := append(upper, lower...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
