package interp

import (
	"testing"

	"github.com/gorgon-py/gorgon/internal/object"
)

// Namespaces are built on first use, so a signature that does not fit its Go
// function would otherwise panic only in a program that uses the type.
func TestStaticNamespacesBuild(t *testing.T) {
	for _, typ := range object.StaticTypes() {
		t.Run(typ.Name(), func(t *testing.T) {
			defer func() {
				if failure := recover(); failure != nil {
					t.Error(failure)
				}
			}()
			for name, v := range typ.Dict().All {
				if b, ok := object.AsBuiltin(v); ok && b.Owner != nil && !typ.IsSubtype(b.Owner) {
					t.Errorf("%s belongs to %s", object.Unchecked[object.Str](name), b.Owner.Name())
				} else if ok && b.Entry().Call == nil {
					t.Errorf("%s cannot be called", object.Unchecked[object.Str](name))
				}
			}
		})
	}
}
