// Package docstrings holds the docstrings of the built-ins whose declarations have none.
//
// In the text files, a line in brackets names types or modules, and each line
// under it gives "names: docstring" for members of all of them.
package docstrings

import (
	_ "embed" // for the texts
	"strings"
)

var (
	//go:embed language.txt
	language string
	//go:embed library.txt
	library string
	//go:embed system.txt
	system string
)

const (
	// Itself is the name under which a type or module has its own docstring.
	Itself = "."
	// anyOwner holds what means the same wherever it is.
	anyOwner = "*"
)

// Find returns the docstring of a member of a type or module, or "".
// It searches the text as it is, so that starting up builds no index.
func Find(owner, name string) string {
	if strings.HasPrefix(name, "__") {
		owner = anyOwner
	}
	for _, text := range [...]string{language, library, system} {
		// Searching for a rare byte is much quicker than for the blank line.
		for rest := text; ; {
			before, entries, found := strings.Cut(rest, "]\n")
			if !found {
				break
			}
			owners, isHeading := strings.CutPrefix(before[strings.LastIndexByte(before, '\n')+1:], "[")
			if rest = entries; isHeading && lists(owners, owner) {
				if doc := findIn(entries, name); doc != "" {
					return doc
				}
			}
		}
	}
	return ""
}

// findIn searches the section that entries starts with.
func findIn(entries, name string) string {
	for entry := range strings.Lines(entries) {
		if entry == "\n" {
			break
		}
		if names, doc, _ := strings.Cut(entry, ": "); lists(names, name) {
			return strings.TrimSuffix(doc, "\n")
		}
	}
	return ""
}

func lists(names, wanted string) bool {
	for name := range strings.SplitSeq(names, " ") {
		if name == wanted {
			return true
		}
	}
	return false
}
