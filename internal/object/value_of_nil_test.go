package object

import "testing"

func TestNilPointersToCoreTypesAreNil(t *testing.T) {
	for _, p := range []interface{ Value() Value }{
		(*Str)(nil), (*Bytes)(nil), (*Tuple)(nil), (*List)(nil), (*Dict)(nil),
		(*Type)(nil), (*Module)(nil), (*Code)(nil), (*Exception)(nil), (*Traceback)(nil),
	} {
		if !p.Value().IsNil() {
			t.Errorf("a nil %T is not Nil", p)
		}
	}
}
