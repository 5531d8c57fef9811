package tests

import (
	"bytes"
	"os"
	"regexp"
	"testing"
)

func TestEachThreadPromiseHasATest(t *testing.T) {
	doc, err := os.ReadFile("../docs/threads.md")
	if err != nil {
		t.Fatal(err)
	}
	checks, err := os.ReadFile("threads/atomicity.py")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile("(?m)^\\| .* \\| `?([^|`]*)`? \\|$").FindAllSubmatch(doc, -1)
	if len(rows) == 0 {
		t.Fatal("the page has no table")
	}
	for _, row := range rows {
		name := string(row[1])
		if _, err := os.Stat(name); err != nil && name != "test" && !bytes.Contains(checks, []byte("@check\ndef "+name+"(")) {
			t.Errorf("no such test: %s", row[0])
		}
	}
}
