package gorgon_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// buildOutside builds the example programs in a module of their own, and returns its folder.
func buildOutside(t *testing.T) string {
	checkout, err := os.Getwd()
	check(t, err)
	folder := t.TempDir()
	for _, name := range []string{"rules", "pipeline"} {
		check(t, os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join("examples", name))))
	}
	// A workspace lets the build reuse what has been compiled for the tests.
	writeFile(t, filepath.Join(folder, "go.mod"), "module outside\ngo 1.26.0\n")
	writeFile(t, filepath.Join(folder, "go.work"), fmt.Sprintf("go 1.26.0\nuse .\nuse %q\n", checkout))
	build := osexec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", "bin/", "./...")
	build.Dir, build.Env = folder, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return folder
}

// The programs run with an empty environment, so they can find no Python.
func TestExampleProgramsBuildOutsideTheCheckout(t *testing.T) {
	folder := buildOutside(t)
	command := func(name string, args ...string) *osexec.Cmd {
		c := osexec.CommandContext(t.Context(), filepath.Join(folder, "bin", name), args...)
		c.Dir, c.Env = t.TempDir(), []string{}
		return c
	}

	pipeline := command("pipeline")
	pipeline.Stdin = strings.NewReader("bad\n" + strings.Repeat("hall,20.5\n\"roof, east\",3\nhall,21.5\n", 500))
	output, err := pipeline.CombinedOutput()
	check(t, err)
	wantEqual(t, string(output), "skipped 'bad'\nhall: median 21 of 1000\nroof, east: median 3 of 500\n")

	rules := command("rules", "-listen", "127.0.0.1:0", "-timeout", "1h")
	banner, err := rules.StdoutPipe()
	check(t, errors.Join(err, rules.Start()))
	line, err := bufio.NewReader(banner).ReadString('\n')
	check(t, err)
	for path, want := range map[string]string{
		"/orders?quantity=12": `200 {"item": "widget", "cents": 2700}`,
		"/orders?item=none":   "400 name an item that exists, and a quantity from 1 to 9999",
		"/admin":              "403 forbidden",
	} {
		response, err := http.Get(strings.TrimSpace(strings.TrimPrefix(line, "listening on ")) + path)
		check(t, err)
		body, err := io.ReadAll(response.Body)
		check(t, errors.Join(err, response.Body.Close()))
		wantEqual(t, fmt.Sprintf("%d %s", response.StatusCode, body), want+"\n")
	}
	check(t, errors.Join(rules.Process.Signal(os.Interrupt), rules.Wait()))
}
