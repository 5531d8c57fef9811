package object

import "sync"

var staticNamespaces = NewPerRuntime[sync.Map]() // *Type → *Dict

// Namespace returns a class's __dict__.
func (typ *Type) Namespace(t *Thread) Value {
	if typ.Has(Heap) {
		return NewMappingProxy(typ.Dict().Value())
	}
	shown := staticNamespaces.Get(t)
	dict, found := shown.Load(typ)
	if !found {
		dict, _ = shown.LoadOrStore(typ, typ.shownDict(t))
	}
	return NewMappingProxy(dict.(*Dict).Value())
}

// shownDict keeps what is mutable out of a static type, which runtimes share. A staticmethod
// is, so each runtime has its own. So is the dict behind the proxy, which a program can get at.
func (typ *Type) shownDict(t *Thread) *Dict {
	shown := typ.Dict().SharedCopy(t)
	for name, v := range typ.Dict().All {
		if b, ok := AsBuiltin(v); ok && v.Is(BuiltinType) && b.Owner == typ && b.Name != nameNew {
			shown.SetStr(t, (*Str)(name.p), NewDecorated(t, StaticMethodType, v))
		}
	}
	return shown
}
