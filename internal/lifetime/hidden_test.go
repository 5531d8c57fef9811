package lifetime

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A declaration that outlives a rename would silently turn searches off, or an exception on.
func TestDeclarationsNameExistingCode(t *testing.T) {
	for _, declared := range []map[string]bool{transparent, opaque} {
		for entry := range declared {
			if _, err := os.Stat(filepath.Join("..", entry)); err != nil && !definesFunction(t, entry) {
				t.Errorf("%s is no package, file or function", entry)
			}
		}
	}
}

func definesFunction(t *testing.T, entry string) bool {
	pkg, name := entry[:strings.IndexByte(entry, '.')], entry[strings.LastIndexByte(entry, '.')+1:]
	definition := regexp.MustCompile(`(?m)^func (\([^)]*\) )?` + name + `\(`)
	files, _ := filepath.Glob(filepath.Join("..", pkg, "*.go"))
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if definition.Match(source) {
			return true
		}
	}
	return false
}

func TestStackDumps(t *testing.T) {
	frame := func(function, file string) string {
		return "example.org/x/internal/" + function + "(0x1, {0x2?, 0x3})\n\t" + sourceRoot + file + ":12 +0x1d\n"
	}
	const header = "goroutine 7 [select]:\nruntime.gopark(...)\n\t/go/src/runtime/proc.go:460\n"
	run := frame("vm.run", "vm/run.go")
	for dump, want := range map[string]bool{
		run: false,
		frame("object.Advance", "object/iterate.go") + run:                             false,
		frame("modules/builtins.valueMembers.F1[...].func1", "bind/adapters.go") + run: false,
		frame("object.Collect.func1", "object/iterate.go") + run:                       true,
		frame("vm.bindArguments", "vm/arguments.go") + run:                             true,
		frame("modules/io.open", "modules/io/open.go") + run:                           true,
		run + "...31 frames elided...\n" + run:                                         true,
	} {
		if got := dumpHidesValues(header + dump); got != want {
			t.Errorf("got %t for:\n%s", got, dump)
		}
	}
}
