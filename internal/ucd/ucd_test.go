package ucd

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/gorgon-py/gorgon/internal/oracle"
)

func TestTablesAreCurrent(t *testing.T) {
	t.Parallel()
	fresh := t.TempDir()
	if err := os.Mkdir(filepath.Join(fresh, "tables"), 0o700); err != nil {
		t.Fatal(err)
	}
	oracle.Run(t, string(must(os.ReadFile("gen/tables.py"))), nil, fresh)
	for _, name := range append(must(filepath.Glob("tables/*")), "records.go") {
		if !bytes.Equal(must(os.ReadFile(name)), must(os.ReadFile(filepath.Join(fresh, name)))) {
			t.Errorf("%s is stale: run go generate", name)
		}
	}
}

func TestNamesRoundTrip(t *testing.T) {
	for r := range unicode.MaxRune + 1 {
		if name := Name(r); name != "" {
			if found, ok := Lookup(strings.ToLower(name)); !ok || found != r {
				t.Fatalf("Lookup(%q) = %U, %v; want %U", name, found, ok, r)
			}
		}
	}
}

func TestLookup(t *testing.T) {
	for name, want := range map[string]string{
		"HANGUL SYLLABLE GAG":         "각",
		"CJK UNIFIED IDEOGRAPH-4E00":  "一",
		"CJK UNIFIED IDEOGRAPH-04E00": "",
		"CJK UNIFIED IDEOGRAPH-0041":  "",
		"LINE FEED":                   "\n",
		"KEYCAP DIGIT ONE":            "1\uFE0F\u20E3",
		"ſPACE":                       "",
	} {
		if got := Current().Lookup(name); got != want {
			t.Errorf("Lookup(%q) = %q, want %q", name, got, want)
		}
	}
}

const normalizeInPython = `
import sys, unicodedata
for line in sys.stdin:
    s = bytes.fromhex(line).decode()
    for database in unicodedata, unicodedata.ucd_3_2_0:
        for form in "NFD", "NFC", "NFKD", "NFKC":
            print(database.normalize(form, s).encode().hex(), end=" ")
    print()
`

func TestNormalizationAgreesWithCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	neighbours := []rune("a\u0301\u0308\u0323\u0327\u1100\u1161\u11a7\u11a8\uac00\uac01\u0b3e")
	var samples []string
	for r := range unicode.MaxRune + 1 {
		if entry := decompositions().of(r); entry != nil {
			runes := append([]rune{r}, entry.parts...)
			for range rng.IntN(5) {
				runes = append(runes, neighbours[rng.IntN(len(neighbours))])
			}
			samples = append(samples, string(runes))
		}
	}
	samples = append(samples, "a"+strings.Repeat("\u0301\u0323", 40))
	var input []byte
	for _, s := range samples {
		input = fmt.Appendf(input, "%x\n", s)
	}
	want := strings.Split(string(oracle.Run(t, normalizeInPython, input)), "\n")
	for i, s := range samples {
		got := ""
		for _, database := range []Database{Current(), Legacy()} {
			for _, form := range []Form{NFD, NFC, NFKD, NFKC} {
				got += fmt.Sprintf("%x ", database.Normalize(form, s))
			}
		}
		if got != want[i] {
			t.Errorf("%+q: got %s, want %s", s, got, want[i])
		}
	}
}
