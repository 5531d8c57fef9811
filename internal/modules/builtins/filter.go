package builtins

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

type filter struct {
	object.Header
	predicate, source object.Value
}

var filterType = object.NewType[filter]("filter", object.ObjectType, object.Subclassable)

func init() {
	ops.AddQuickCall("filter", 2, quickFilter)
	filterType.Define(object.Spec{
		Doc:   "An iterator of the items for which function is true, or of the true items if it is None.",
		Slots: object.Slots{Iter: object.Self, Next: nextFiltered},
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

// quickFilter makes a filter in one allocation.
func quickFilter(t *object.Thread, predicate, iterable, _, _ object.Value) (_ object.Value, err error) {
	f := object.NewWords[struct {
		filter
		room object.SeqIterator
	}]()
	f.Header, f.predicate = filterType.ObjectHeader(), predicate
	f.source, err = ops.IterIn(t, iterable, &f.room)
	return f.Value(), err
}

func nextFiltered(t *object.Thread, v object.Value) (object.Value, error) {
	for f := object.Unchecked[filter](v); ; {
		item, err := object.Advance(t, f.source)
		if err != nil || item.IsNil() {
			return object.Nil, err
		} else if holds, err := collection.Holds(t, f.predicate, item); holds || err != nil {
			return item, err
		} else if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
}
