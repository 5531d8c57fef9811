package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

var licenseName = regexp.MustCompile(`^(LICEN[CS]E|COPYING|NOTICE|PATENTS)\b`)

// A linkedPackage is what "go list" says of a package.
type linkedPackage struct {
	Dir        string
	EmbedFiles []string
	Module     *struct { // nil in Go's own library
		Path, Dir string
		Main      bool
	}
}

// licenses returns the licences of all that other projects contribute to the target's executable.
func (t target) licenses() (contents, error) {
	listing, err := t.runGo("list", "-deps", "-pgo=off", "-json=Dir,EmbedFiles,Module", product)
	if err != nil {
		return nil, err
	}
	goRoot, err := t.runGo("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	found := contents{}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p linkedPackage
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module == nil {
			err = p.addLicenses(found, "go", string(bytes.TrimSpace(goRoot)))
		} else if !p.Module.Main {
			err = p.addLicenses(found, p.Module.Path, p.Module.Dir)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// addLicenses adds those in the package's folder, in the folders above it up to root, and among the files that it embeds.
func (p linkedPackage) addLicenses(found contents, project, root string) error {
	var candidates []string
	for _, name := range p.EmbedFiles {
		candidates = append(candidates, filepath.Join(p.Dir, name))
	}
	for dir := p.Dir; strings.HasPrefix(dir, root); dir = filepath.Dir(dir) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			candidates = append(candidates, filepath.Join(dir, entry.Name()))
		}
	}
	licensed := false
	for _, file := range candidates {
		if licenseName.MatchString(filepath.Base(file)) {
			found[path.Join("licenses", project, strings.TrimPrefix(file, root))] = file
			licensed = true
		}
	}
	if !licensed {
		return fmt.Errorf("no licence covers %s", p.Dir)
	}
	return nil
}
