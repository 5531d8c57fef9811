package sys

import (
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
)

func getRefCount(t *object.Thread, v object.Value) (object.Value, error) {
	return object.Int(lifetime.RefCount(t, v)), nil
}
