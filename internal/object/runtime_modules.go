package object

import "github.com/gorgon-py/gorgon/internal/docstrings"

// NewBuiltinModule makes a fresh copy of a registered module, without the
// import system. Only sys and builtins keep the runtime's own namespace.
func NewBuiltinModule(t *Thread, name string) (*Module, error) {
	namespace := NewSharedDict()
	switch name {
	case "sys":
		namespace = t.Runtime.Sys
	case "builtins":
		namespace = t.Runtime.Builtins
	}
	filled := namespace.Len() > 0
	m := NewModuleWithDict(t, name, namespace)
	if filled {
		return m, nil
	}
	if doc := docstrings.Find(name, docstrings.Itself); doc != "" {
		m.Set(t, "__doc__", NewStr(doc).Value())
	}
	return m, BuiltinModule(name)(t, m)
}
