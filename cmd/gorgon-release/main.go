// Command gorgon-release builds the release archives and their checksums. Run it at the top of a checkout:
//
//	go run ./cmd/gorgon-release [-o folder] [os/arch ...]
//
// The same commit and the same version of Go give the same bytes.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const product = "./cmd/gorgon"

// A target is a system and a processor, as in "linux/amd64".
type target string

var targets = []target{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64"}

func main() {
	folder := flag.String("o", "dist", "the `folder` to write to")
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "usage: gorgon-release [flags] [target ...]   (default: %s)\n", targets)
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, err := chooseTargets(flag.Args())
	if err == nil {
		err = release(*folder, chosen)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "gorgon-release:", err)
		os.Exit(1)
	}
}

func chooseTargets(names []string) ([]target, error) {
	for _, name := range names {
		if !slices.Contains(targets, target(name)) {
			return nil, fmt.Errorf("%q is not one of %s", name, targets)
		}
	}
	unwanted := func(t target) bool { return len(names) > 0 && !slices.Contains(names, string(t)) }
	return slices.DeleteFunc(slices.Clone(targets), unwanted), nil
}

func release(folder string, chosen []target) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, t := range chosen {
		archive, err := t.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		name := t.name() + ".tar.gz"
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(folder, name))
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums.Bytes(), 0o644)
}

func (t target) name() string { return "gorgon-" + strings.ReplaceAll(string(t), "/", "-") }

func (t target) archive() ([]byte, error) {
	files, err := t.licenses()
	if err != nil {
		return nil, err
	}
	documents, err := output(exec.Command("git", "ls-files", "-z", "README.md", "CHANGELOG.md", "LICENSE*", "docs", "examples"))
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsFuncSeq(string(documents), func(r rune) bool { return r == 0 }) {
		files[name] = name
	}
	scratch, err := os.MkdirTemp("", "gorgon-release-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	files[executable] = filepath.Join(scratch, executable)
	if _, err := t.runGo("build", "-trimpath", "-ldflags=-w", "-o", files[executable], product); err != nil {
		return nil, err
	}
	return pack(t.name(), files)
}

// runGo runs the go command for the target, overriding the settings that would change the result.
func (t target) runGo(args ...string) ([]byte, error) {
	system, processor, _ := strings.Cut(string(t), "/")
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+processor, "CGO_ENABLED=0",
		"GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOEXPERIMENT=", "GOFIPS140=off", "GOWORK=off")
	return output(cmd)
}

func output(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(cmd.Args, " "), err)
	}
	return printed, nil
}
