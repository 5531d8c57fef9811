package bind

import "github.com/gorgon-py/gorgon/internal/object"

// ReleaseBuffer declares the __release_buffer__ of a type that exports its memory.
func ReleaseBuffer() Def {
	return F2("__release_buffer__($self, buffer, /)", func(t *object.Thread, self, view object.Value) (object.Value, error) {
		return object.None, object.BufferHooks.ReleaseView(t, self, view)
	})
}
