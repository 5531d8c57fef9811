// Package functools implements _functools.
package functools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("_functools", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			partialType, placeholderType, cacheType, bind.Const("Placeholder", placeholder),
			bind.F3("reduce(function, iterable, /, initial=?)", reduce).Doc("Combine initial and the items from left to right, by a function of two arguments."),
			bind.F1("cmp_to_key(mycmp)", cmpToKey).Doc("Return a key function for a three-way comparison."),
		)
		return nil
	})
}

func reduce(t *object.Thread, function, iterable, result object.Value) (object.Value, error) {
	var items collection.Cursor
	if err := items.Open(t, iterable); object.ErrorIs(err, object.TypeError) {
		return object.Nil, object.TypeError.Errorf("reduce() arg 2 must support iteration")
	} else if err != nil {
		return object.Nil, err
	}
	for {
		item, err := items.Next(t)
		switch {
		case err != nil:
		case item.IsNil() && result.IsNil():
			err = object.TypeError.Errorf("reduce() of empty iterable with no initial value")
		case result.IsNil():
			result = item
		case !item.IsNil():
			result, err = object.Call2(t, function, result, item)
		}
		if err != nil || item.IsNil() {
			return result, err
		}
	}
}

// bindAsMethod is the DescrGet slot of callables that act as functions do in a class.
func bindAsMethod(_ *object.Thread, callable, instance, _ object.Value) (object.Value, error) {
	if instance.IsNilOrNone() {
		return callable, nil
	}
	return object.NewMethod(callable, instance), nil
}
