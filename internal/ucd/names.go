package ucd

import (
	"cmp"
	_ "embed" // for the tables
	"fmt"
	"hash/maphash"
	"slices"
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

// A nameIndex finds the lines "code;name" of the table's text, and holds no pointers to make or to scan.
type nameIndex struct {
	text   string
	lines  []nameLine // in order of code
	byName []uint16   // an open-addressed set of indexes into lines, plus one
	seed   maphash.Seed
	runs   []nameRun
}

type nameLine struct {
	code       rune
	start, end int32 // of the name
}

var names = sync.OnceValue(func() *nameIndex {
	index := &nameIndex{text: inflate(namesTable), byName: make([]uint16, 1<<17), seed: maphash.MakeSeed()}
	index.lines = make([]nameLine, 0, strings.Count(index.text, "\n")+1)
	end := -1
	for line := range strings.SplitSeq(index.text, "\n") {
		end += len(line) + 1
		code, name, _ := strings.Cut(line, ";")
		if prefix, last, isRun := strings.Cut(name, ";"); isRun {
			index.runs = append(index.runs, nameRun{parseCode(code), parseCode(last), prefix})
		} else {
			index.lines = append(index.lines, nameLine{parseCode(code), int32(end - len(name)), int32(end)})
			*index.slot(name) = uint16(len(index.lines))
		}
	}
	return index
})

func (index *nameIndex) nameOn(line int) string {
	return index.text[index.lines[line].start:index.lines[line].end]
}

// slot returns where a name is in byName, or would be.
func (index *nameIndex) slot(name string) *uint16 {
	for i := maphash.String(index.seed, name); ; i++ {
		if slot := &index.byName[i%uint64(len(index.byName))]; *slot == 0 || index.nameOn(int(*slot)-1) == name {
			return slot
		}
	}
}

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
	if line, found := slices.BinarySearchFunc(index.lines, r, func(l nameLine, r rune) int { return cmp.Compare(l.code, r) }); found {
		return index.nameOn(line)
	}
	return ""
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
	} else if r, ok := codeIn(tangut, name); ok {
		return string(r)
	}
	return aliases()[name]
}

// tangut has names that CPython looks up, but never gives.
var tangut = []nameRun{{0x17000, 0x187F7, "TANGUT IDEOGRAPH-"}, {0x18D00, 0x18D08, "TANGUT IDEOGRAPH-"}}

func codeIn(runs []nameRun, name string) (rune, bool) {
	for _, run := range runs {
		if hex, ok := strings.CutPrefix(name, run.prefix); ok {
			if code, err := strconv.ParseInt(hex, 16, 32); err == nil && run.name(rune(code)) == name {
				return rune(code), true
			}
		}
	}
	return 0, false
}

func (index *nameIndex) code(name string) (rune, bool) {
	if line := *index.slot(name); line != 0 {
		return index.lines[line-1].code, true
	}
	return codeIn(index.runs, name)
}
