package object

import "sync"

var namespaceCopies = NewPerRuntime[sync.Map]() // *Type → *Dict

// Namespace returns a class's __dict__. A program can get at the dict behind
// the proxy, and a static type's is shared, so an embedded runtime sees a copy.
func (typ *Type) Namespace(t *Thread) Value {
	dict := typ.Dict()
	if t.Runtime.Embedded && !typ.Has(Heap) {
		copies := namespaceCopies.Get(t)
		own, found := copies.Load(typ)
		if !found {
			own, _ = copies.LoadOrStore(typ, dict.SharedCopy(t))
		}
		dict = own.(*Dict)
	}
	return NewMappingProxy(dict.Value())
}
