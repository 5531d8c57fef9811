// Package bundledpip is the module _bundled_pip, which gives ensurepip the files of pip.
package bundledpip

import (
	"io/fs"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/stdlib"
)

func init() {
	object.RegisterModule("_bundled_pip", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.F0("names()", names), bind.F1("read(name, /)", read))
		return nil
	})
}

func names(t *object.Thread) (object.Value, error) {
	list := object.NewList(t)
	err := fs.WalkDir(stdlib.Pip(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			list.Append(t, object.NewStr(name).Value())
		}
		return err
	})
	return list.Value(), err
}

func read(t *object.Thread, name *object.Str) (object.Value, error) {
	data, err := fs.ReadFile(stdlib.Pip(), name.String())
	if err != nil {
		return object.Nil, object.Raise(t, object.KeyError.Value(), name.Value())
	}
	return object.AdoptBytes(data).Value(), nil
}
