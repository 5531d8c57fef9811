package exception

import (
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

// The classes that programs often raise, and that only store their argument, skip __new__ and __init__.
func init() {
	for _, class := range []*object.Type{
		object.ExceptionType, object.AssertionError, object.IndexError, object.KeyError, object.LookupError,
		object.RuntimeError, object.TypeError, object.ValueError, object.ZeroDivisionError,
	} {
		ops.AddQuickCall(class.Name(), 1, func(t *object.Thread, arg, _, _, _ object.Value) (object.Value, error) {
			return object.AllocException(t, class, []object.Value{arg}).Value(), nil
		})
	}
}
