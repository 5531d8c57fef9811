// Package suggestions is the module _suggestions.
package suggestions

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/suggest"
)

func init() {
	object.RegisterModule("_suggestions", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.F2("_generate_suggestions(candidates, item, /)", closest).
			Doc("Return the candidate that is closest to item, or None."))
		return nil
	})
}

func closest(t *object.Thread, candidates object.Value, item *object.Str) (object.Value, error) {
	list, ok := object.ExactList(candidates)
	if !ok {
		return object.Nil, object.TypeError.Errorf("candidates must be a list")
	}
	var names []string
	for _, v := range list.Snapshot(t) {
		name, ok := object.AsStr(v)
		if !ok {
			return object.Nil, object.TypeError.Errorf("all elements in 'candidates' must be strings")
		}
		names = append(names, name.String())
	}
	if best := suggest.Closest(item.String(), names); best != "" {
		return object.NewStr(best).Value(), nil
	}
	return object.None, nil
}
