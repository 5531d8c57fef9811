package ucd

import (
	_ "embed" // for the tables
	"fmt"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/wtf8"
)

var (
	//go:embed tables/names.zlib
	namesTable string
	//go:embed tables/aliases.zlib
	aliasesTable string
)

// A nameRun is a range of characters whose names are a prefix and their code point.
type nameRun struct {
	first, last rune
	prefix      string
}

func (run nameRun) name(r rune) string {
	if r < run.first || r > run.last {
		return ""
	}
	return fmt.Sprintf("%s%04X", run.prefix, r)
}

type nameIndex struct {
	names map[rune]string
	codes map[string]rune
	runs  []nameRun
}

var names = sync.OnceValue(func() nameIndex {
	const expectedNames = 50_000
	index := nameIndex{names: make(map[rune]string, expectedNames), codes: make(map[string]rune, expectedNames)}
	for row := range rows(namesTable) {
		code, name := parseCode(row[0]), row[1]
		if len(row) > 2 {
			index.runs = append(index.runs, nameRun{code, parseCode(row[2]), name})
			continue
		}
		index.names[code], index.codes[name] = name, code
	}
	return index
})

// aliases maps the names of aliases and of named sequences to their text.
var aliases = sync.OnceValue(func() map[string]string {
	texts := map[string]string{}
	for row := range rows(aliasesTable) {
		texts[row[1]] = string(parseCodes(row[0]))
	}
	return texts
})

// Name returns the name of r, or "" if it has none.
func Name(r rune) string {
	index := names()
	for _, run := range index.runs {
		if name := run.name(r); name != "" {
			return name
		}
	}
	return index.names[r]
}

// Name returns the name of r, or "" if it has none in this version.
func (d Database) Name(r rune) string {
	if !d.assigned(r) {
		return ""
	}
	return Name(r)
}

// Lookup returns the character with the given name or alias, in any case, as \N{...} does.
func Lookup(name string) (r rune, ok bool) {
	text := Current().Lookup(name)
	r, size := utf8.DecodeRuneInString(text)
	return r, size > 0 && size == len(text)
}

// Lookup returns the character or named sequence with the given name or alias,
// or "". The legacy database has neither aliases nor sequences.
func (d Database) Lookup(name string) string {
	if !wtf8.IsASCII(name) {
		return ""
	}
	name = strings.ToUpper(name)
	if r, ok := names().code(name); ok {
		return string(r)
	}
	if d.isLegacy() {
		return ""
	}
	return aliases()[name]
}

func (index nameIndex) code(name string) (rune, bool) {
	for _, run := range index.runs {
		if hex, ok := strings.CutPrefix(name, run.prefix); ok {
			if code, err := strconv.ParseInt(hex, 16, 32); err == nil && run.name(rune(code)) == name {
				return rune(code), true
			}
		}
	}
	r, ok := index.codes[name]
	return r, ok
}
