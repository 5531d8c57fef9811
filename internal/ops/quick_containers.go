package ops

import "github.com/gorgon-py/gorgon/internal/object"

// AddQuickCall gives the named built-in a short way for n arguments. Call it only from init functions.
func AddQuickCall(name string, n int, quick object.DirectFunc) { quickCalls[quickKey{name, n}] = quick }

// FramelessFunc is the type of Frameless.Func.
type FramelessFunc = func(t *object.Thread, a, b, c, d object.Value) object.Value

// UnlessFailed makes a Frameless decline where the ordinary way, which changes nothing, raises.
func UnlessFailed(result object.Value, err error) object.Value {
	if err != nil {
		return object.Nil
	}
	return result
}

func init() {
	AddQuickCall("list", 0, func(t *object.Thread, _, _, _, _ object.Value) (object.Value, error) {
		return object.NewList(t).Value(), nil
	})
	AddQuickCall("list", 1, converting(object.ToList))
	AddQuickCall("tuple", 1, converting(object.ToTuple))
	AddQuickCall("set", 0, func(t *object.Thread, _, _, _, _ object.Value) (object.Value, error) {
		return object.NewSet(t).Value(), nil
	})
	AddQuickCall("frozenset", 1, converting(func(t *object.Thread, iterable object.Value) (*object.Set, error) {
		if iterable.Is(object.FrozenSetType) {
			return object.Unchecked[object.Set](iterable), nil
		}
		return object.ToSet(t, object.FrozenSetType, iterable)
	}))
	AddQuickCall("set", 1, converting(func(t *object.Thread, iterable object.Value) (*object.Set, error) {
		return object.ToSet(t, object.SetType, iterable)
	}))
}

// converting returns the short way of a constructor.
func converting[T interface{ Value() object.Value }](convert func(*object.Thread, object.Value) (T, error)) object.DirectFunc {
	return func(t *object.Thread, iterable, _, _, _ object.Value) (object.Value, error) {
		result, err := convert(t, iterable)
		if err != nil {
			return object.Nil, err
		}
		return result.Value(), nil
	}
}
