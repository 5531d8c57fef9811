package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestArchivesDependOnlyOnNamesAndBytes(t *testing.T) {
	packCopy := func(mode os.FileMode, age time.Duration) []byte {
		files := contents{}
		for _, name := range []string{executable, "docs/a.md", "README.md"} {
			files[name] = filepath.Join(t.TempDir(), "source")
			if os.WriteFile(files[name], []byte(name), mode) != nil || os.Chtimes(files[name], time.Time{}, time.Now().Add(-age)) != nil {
				t.Fatal("cannot write", files[name])
			}
		}
		return must(pack("top", files))
	}
	packed := packCopy(0o600, 0)
	if !bytes.Equal(packed, packCopy(0o755, time.Hour)) {
		t.Error("two archives of the same files differ")
	}
	var got []string
	archive := tar.NewReader(must(gzip.NewReader(bytes.NewReader(packed))))
	for header, err := archive.Next(); err == nil; header, err = archive.Next() {
		got = append(got, fmt.Sprintf("%s %o %s", header.Name, header.Mode, must(io.ReadAll(archive))))
	}
	want := []string{"top/README.md 644 README.md", "top/docs/a.md 644 docs/a.md", "top/gorgon 755 gorgon"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryLinkedProjectHasItsLicense(t *testing.T) {
	t.Chdir("../..")
	found := must(target("linux/amd64").licenses())
	for _, name := range []string{
		"licenses/go/LICENSE",
		"licenses/modernc.org/sqlite/LICENSE",
		"licenses/github.com/klauspost/compress/zstd/internal/xxhash/LICENSE.txt",
		"licenses/github.com/kluctl/go-embed-python/python/internal/data/linux-amd64/lib/python3.14/LICENSE.txt",
	} {
		if found[name] == "" {
			t.Errorf("%s is missing", name)
		}
	}
	if name := "licenses/pgregory.net/rapid/LICENSE"; found[name] != "" {
		t.Errorf("%s is there, though only tests use that module", name)
	}
}

func TestAPackageWithNoLicenseIsRefused(t *testing.T) {
	folder := t.TempDir()
	if err := (linkedPackage{Dir: folder}).addLicenses(contents{}, "project", folder); err == nil {
		t.Error("it was accepted")
	}
}

func TestChoosingTargets(t *testing.T) {
	if got := must(chooseTargets(nil)); !slices.Equal(got, targets) {
		t.Errorf("by default: %s", got)
	}
	if got := must(chooseTargets([]string{"linux/arm64", "linux/arm64"})); !slices.Equal(got, []target{"linux/arm64"}) {
		t.Errorf("one, twice: %s", got)
	}
	if _, err := chooseTargets([]string{"windows/amd64"}); err == nil {
		t.Error("windows/amd64 was accepted")
	}
}
