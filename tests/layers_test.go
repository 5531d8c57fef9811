package tests

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/gorgon-py/gorgon/"

// root is the embedding API, whose path is the module's own.
const root = "github.com/gorgon-py/gorgon"

// layers lists the packages from the top down. A package imports only from
// lower layers and from itself or its subfolders; "/*" stands for each folder
// there. Any other package is a leaf, and imports only leaves.
var layers = [][]string{
	{"cmd/*"},
	{"examples/*"},
	{root},
	{"internal/bridge"},
	{"internal/interp"},
	{"internal/diag"},
	{"internal/jit"},
	{"internal/modules/*", "internal/types/*"},
	{"internal/report", "internal/monitor"},
	{"internal/vm"},
	{"internal/ops"},
	{"internal/frontend"},
	{"internal/archive", "internal/oscall", "internal/collection", "internal/xmlinput"},
	{"internal/structseq"},
	{"internal/bind"},
	{"internal/lifetime"},
	{"internal/object"},
	{"internal/compile", "internal/wire"},
	{"internal/scope"},
	{"internal/syntax", "internal/bytecode"},
}

// place returns a package's index in layers, and the listed folder that holds it.
func place(pkg string) (layer int, unit string) {
	for layer, patterns := range layers {
		for _, pattern := range patterns {
			if parent, wild := strings.CutSuffix(pattern, "*"); wild && strings.HasPrefix(pkg, parent) {
				child, _, _ := strings.Cut(pkg[len(parent):], "/")
				return layer, parent + child
			}
			if strings.HasPrefix(pkg+"/", pattern+"/") {
				return layer, pattern
			}
		}
	}
	return len(layers), "leaves"
}

func mayImport(importer, imported string) bool {
	fromLayer, fromUnit := place(importer)
	toLayer, toUnit := place(imported)
	return toLayer > fromLayer || toUnit == fromUnit
}

func goList(t *testing.T, args ...string) string {
	t.Helper()
	if err := dependOnSources(); err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatalf("go list %v: %v", args, err)
	}
	return string(output)
}

func TestImportsPointDown(t *testing.T) {
	for line := range strings.Lines(goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../...")) {
		paths := strings.Fields(line)
		importer := strings.TrimPrefix(paths[0], modulePath)
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, modulePath); (ours || path == root) && !mayImport(importer, imported) {
				t.Errorf("%s must not import %s", importer, imported)
			}
		}
	}
}

func TestLayerRules(t *testing.T) {
	for _, c := range []struct {
		importer, imported string
		allowed            bool
	}{
		{"internal/vm", "internal/object", true},
		{"internal/object", "internal/vm", false},
		{"internal/modules/a", "internal/modules/b", false},
		{"internal/modules/a", "internal/types/b", false},
		{"internal/syntax/gen", "internal/syntax", true},
		{"cmd/gorgon", root, true},
		{"internal/interp", root, false},
		{"internal/diag/race", "internal/diag/observe", true},
		{"internal/vm", "internal/diag/race", false},
		{"internal/text", "internal/ucd", true},
		{"internal/host", "internal/object", false},
	} {
		if got := mayImport(c.importer, c.imported); got != c.allowed {
			t.Errorf("mayImport(%s, %s) = %t", c.importer, c.imported, got)
		}
	}
}

func TestCommandDoesNotContainTheOracle(t *testing.T) {
	if slices.Contains(strings.Fields(goList(t, "-deps", "../cmd/gorgon")), modulePath+"internal/oracle") {
		t.Error("cmd/gorgon depends on internal/oracle")
	}
}
