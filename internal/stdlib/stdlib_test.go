package stdlib

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLibraryHoldsBothLayers(t *testing.T) {
	library, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"os.py", "json/decoder.py", "_sysconfigdata_gorgon.py"} {
		if source, err := fs.ReadFile(library, name); err != nil || len(source) == 0 {
			t.Errorf("%s: %d bytes, error %v", name, len(source), err)
		}
	}
}

func TestOtherVersionIsRefused(t *testing.T) {
	details := `{"language": {"version_info": {"major": 3, "minor": 14, "micro": 99}}}`
	err := checkVersion(fstest.MapFS{"build-details.json": {Data: []byte(details)}})
	if err == nil || !strings.Contains(err.Error(), "3.14.99") {
		t.Errorf("got error %v, want one that names 3.14.99", err)
	}
}

func TestTopLayerHidesBottom(t *testing.T) {
	layers := overlay{
		top:    fstest.MapFS{"p/b.py": {Data: []byte("top")}, "p/c.py": {}},
		bottom: fstest.MapFS{"p/a.py": {}, "p/b.py": {Data: []byte("bottom")}},
	}
	if source, _ := fs.ReadFile(layers, "p/b.py"); string(source) != "top" {
		t.Errorf("read %q, want the top layer's file", source)
	}
	names, _ := fs.Glob(layers, "p/*")
	if want := []string{"p/a.py", "p/b.py", "p/c.py"}; !slices.Equal(names, want) {
		t.Errorf("listed %v, want %v", names, want)
	}
}
