package bridge

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gorgon-py/gorgon/internal/interp"
	"github.com/gorgon-py/gorgon/internal/object"
)

// Define adds a module to h's runtime, with empty packages above it where there are none.
func Define(h *Handle, name string, members map[string]any) error {
	return h.do(context.Background(), func(c *interp.Caller) error {
		t := c.T
		if slices.Contains(strings.Split(name, "."), "") {
			return object.ValueError.Errorf("%q is not the name of a module", name)
		}
		module := object.NewModule(t, intern(name).String())
		if err := bindAll(c, module.Dict(t), members); err != nil {
			return err
		}
		if present, err := t.Runtime.Modules.SetDefault(t, intern(name).Value(), module.Value()); err != nil {
			return err
		} else if present != module.Value() {
			return object.ValueError.Errorf("there is already a module named %q", name)
		}
		return attachToPackage(t, name, module.Value())
	})
}

func attachToPackage(t *object.Thread, name string, module object.Value) error {
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return nil
	}
	above := intern(name[:dot])
	empty := object.NewModule(t, above.String())
	empty.Set(t, "__path__", object.NewList(t).Value())
	parent, err := t.Runtime.Modules.SetDefault(t, above.Value(), empty.Value())
	if err == nil && parent == empty.Value() {
		err = attachToPackage(t, name[:dot], parent)
	}
	if err != nil {
		return err
	}
	return object.SetAttr(t, parent, intern(name[dot+1:]), module)
}

func bindAll(c *interp.Caller, namespace *object.Dict, members map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(members)) {
		v, err := namedToPython(c, name, members[name])
		if err != nil {
			return err
		}
		namespace.SetStr(c.T, object.Unchecked[object.Str](stringToPython(name)), v)
	}
	return nil
}
