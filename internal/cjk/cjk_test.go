package cjk

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

func TestTablesAreCurrent(t *testing.T) {
	fresh := t.TempDir()
	oracle.Run(t, string(must(os.ReadFile("gen/tables.py"))), nil, fresh)
	for _, entry := range must(os.ReadDir(fresh)) {
		if !bytes.Equal(must(tableFiles.ReadFile("tables/"+entry.Name())), must(os.ReadFile(filepath.Join(fresh, entry.Name())))) {
			t.Errorf("%s is stale: run go generate", entry.Name())
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add("\x1b$B$\"\x1b(B~{<:~}\x1b.F\x1bNa", uint64(0x424242))
	f.Add("\x90\x30\x81\x30\xa4\xd4\xa4\xa1\x8f\xa1\xa1", uint64(0))
	f.Fuzz(func(t *testing.T, data string, bits uint64) {
		for _, family := range Families {
			for name := range strings.FieldsSeq(family.Names) {
				var state State
				for i := range state {
					state[i] = byte(bits >> (8 * i))
				}
				text, read, verdict, size := Lookup(name).Decode(&state, nil, data)
				if !utf8.Valid(text) || read+size > len(data) || verdict == Done != (read == len(data)) || verdict == Illegal && size == 0 {
					t.Errorf("%s: %q, read %d, verdict %d, size %d", name, text, read, verdict, size)
				}
			}
		}
	})
}
