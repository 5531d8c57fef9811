package stdlib

import (
	"embed"
	"io/fs"
	_ "unsafe" // for go:linkname

	_ "github.com/kluctl/go-embed-python/pip" // links in pipTree
)

//go:linkname pipTree github.com/kluctl/go-embed-python/pip/internal/data.Data
var pipTree embed.FS

// Pip returns a folder into which pip has been installed.
func Pip() fs.FS { return pipTree }
