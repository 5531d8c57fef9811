package imp

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gorgon-py/gorgon/internal/host"
)

func TestPackKeepsWhatAnotherProcessAddedSinceItWasOpened(t *testing.T) {
	name := filepath.Join(t.TempDir(), "pack")
	open := func() *pack {
		p := openPack(host.OS{}, name, "header")
		if p == nil {
			t.Fatal("the pack did not open")
		}
		return p
	}
	// With this many, the two often want the same slot.
	const numRecords = 600
	writers := []*pack{open(), open()}
	for i := range numRecords {
		writers[i%2].put(fmt.Sprint("module", i*i), fmt.Append(nil, i))
	}
	reader := open()
	for i := range numRecords {
		if got := string(reader.get(fmt.Sprint("module", i*i))); got != fmt.Sprint(i) {
			t.Errorf("record %d is %q", i, got)
		}
	}
}
