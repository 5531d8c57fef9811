// Package codecs is the _codecs module: the registries of codecs and error
// handlers, and the codecs that are built in. It also implements str.encode
// and bytes.decode for the rest of the runtime.
package codecs

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
)

func init() {
	object.Hooks.Encode, object.Hooks.Decode = encodeText, decodeText
	object.RegisterModule("_codecs", func(t *object.Thread, m *object.Module) error {
		m.Add(t,
			bind.F1("register(search_function, /)", register),
			bind.F1("unregister(search_function, /)", unregister),
			bind.F1("lookup(encoding, /)", lookup),
			bind.F3("encode(obj, encoding='utf-8', errors='strict')", encoding.byName),
			bind.F3("decode(obj, encoding='utf-8', errors='strict')", decoding.byName),
			bind.F2("register_error(errors, handler, /)", registerError),
			bind.F1("_unregister_error(errors, /)", unregisterError),
			bind.F1("lookup_error(name, /)", lookupError),
		)
		m.Add(t, codecFunctions()...)
		return nil
	})
}
