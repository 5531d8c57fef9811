// Package json is the module _json, the scanner and encoder behind json.
package json

import (
	"sync"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.RegisterModule("_json", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.F3("scanstring(pystr, end, strict=True, /)", scanString).
				Doc("Decode the JSON string whose text starts at end; return it and the index after it."),
			bind.F1("encode_basestring(s, /)", quoter(false)).Doc("Return s as a JSON string."),
			bind.F1("encode_basestring_ascii(s, /)", quoter(true)).Doc("Return s as a JSON string in ASCII."),
			bind.Const("make_scanner", scannerType),
			bind.Const("make_encoder", encoderType),
		)
		return nil
	})
}

func stringArgument(v object.Value) (*object.Str, error) {
	s, ok := object.AsStr(v)
	if !ok {
		return nil, object.TypeError.Errorf("first argument must be a string, not %s", v.TypeName())
	}
	return s, nil
}

// callSlot makes a method of owner what calling its instances does.
func callSlot(owner *object.Type, method bind.Def) func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
	build := sync.OnceValue(func() object.Value {
		_, v := method.Build(owner, nil)
		return v
	})
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return object.CallPrepended(t, build(), self, args, kw)
	}
}
