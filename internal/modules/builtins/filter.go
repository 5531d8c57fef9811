package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type filter struct {
	object.Header
	predicate, source object.Value
}

var filterType = object.NewType[filter]("filter", object.ObjectType, object.Subclassable)

func init() {
	filterType.Define(object.Spec{
		Doc: "An iterator of the items for which function is true, or of the true items if it is None.",
		Slots: object.Slots{Iter: object.Self, Next: func(t *object.Thread, v object.Value) (object.Value, error) {
			f := object.Unchecked[filter](v)
			return collection.NextWhere(t, f.source, f.predicate, true)
		}},
		Members: func() []object.Member {
			return []object.Member{
				bind.New(bind.Raw("filter($type, function, iterable, /)", newFilter)),
				bind.F1("__reduce__($self, /)", func(_ *object.Thread, f *filter) (object.Value, error) {
					return collection.Tuple(f.Type().Value(), collection.Tuple(f.predicate, f.source)), nil
				}),
			}
		},
	})
}

func newFilter(t *object.Thread, args []object.Value, kw *object.Tuple) (object.Value, error) {
	cls, args, err := collection.NewArgs(filterType, args, kw, 2, 2)
	if err != nil {
		return object.Nil, err
	}
	source, err := object.Iter(t, args[1])
	if err != nil {
		return object.Nil, err
	}
	f := object.New[filter](t, cls)
	f.predicate, f.source = args[0], source
	return f.Value(), nil
}
