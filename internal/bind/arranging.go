package bind

import (
	"slices"

	"github.com/gorgon-py/gorgon/internal/object"
)

// arranger is the object.Arranger of a built-in that has neither *args nor **kwargs.
type arranger struct {
	*signature
	exact exactFunc
}

// Arrange has arrange place stand-ins for the arguments, which no default can equal.
func (a arranger) Arrange(count int, kw *object.Tuple) *object.Arrangement {
	standIns, values := make([]object.Value, count), make([]object.Value, a.width())
	for i := range standIns {
		standIns[i] = object.Alloc(nil, object.ObjectType)
	}
	if a.arrange(nil, values, standIns, kw) != nil {
		return nil
	}
	plan := &object.Arrangement{Func: a.exact, Defaults: values, Places: make([]int, count)}
	for i, standIn := range standIns {
		plan.Places[i] = slices.Index(values, standIn)
		values[plan.Places[i]] = object.Nil
	}
	return plan
}
