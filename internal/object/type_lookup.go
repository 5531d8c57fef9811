package object

import "sync/atomic"

// Binding is the result of looking a name up along a type's MRO. Inline caches
// hold one, and trust it until it goes stale. When a plain value replaces a plain
// value, the binding is updated instead, so a counter in a class costs no cache.
type Binding struct {
	stale atomic.Uint32
	plain bool
	tag   uint16 // some bits of the name's hash, which spare most searches a look at other names
	value Field
	name  *Str
	// These are for the inline caches that see too many types to keep their own records.
	ReadRecords, StoreRecords Ref[struct{}]
}

// Valid reports whether the binding still holds.
func (b *Binding) Valid() bool { return b.stale.Load() == 0 }

// Value returns what was found, or Nil.
func (b *Binding) Value() Value { return b.value.Load() }

// Place returns where the value is kept.
func (b *Binding) Place() *Field { return &b.value }

// Plain reports whether the value is no descriptor and cannot become one.
func (b *Binding) Plain() bool { return b.plain }

func isPlainValue(v Value) bool {
	typ := v.Type()
	return !typ.Has(Heap) && typ.root.kind != kindModule && typ.Slots().DescrGet == nil && typ.Slots().DescrSet == nil
}

// bindingTable is an open-addressed cache, read without a lock and written under typeMu.
type bindingTable struct {
	entries []Ref[Binding]
	used    int
}

// maxBindings bounds what lookups of arbitrary names can make a type hold.
const maxBindings = 4096

func bindingTag(hash int64) uint16 { return uint16(hash >> 32) }

func (tab *bindingTable) find(name *Str) (*Ref[Binding], *Binding) {
	hash, mask := name.Hash(), len(tab.entries)-1
	for i := int(hash); ; i++ {
		entry := &tab.entries[i&mask]
		if b := entry.Load(); b == nil || b.name == name || b.tag == bindingTag(hash) && b.name.s == name.s {
			return entry, b
		}
	}
}

// Lookup finds name along typ's MRO, or returns Nil. It runs no Python code.
func (typ *Type) Lookup(name *Str) Value { return typ.Bind(name).Value() }

// Bind is Lookup for callers that keep the result.
func (typ *Type) Bind(name *Str) *Binding {
	if tab := typ.bindings.Load(); tab != nil {
		if _, b := tab.find(name); b != nil && b.Valid() {
			return b
		}
	}
	return typ.bindSlow(name)
}

func (typ *Type) bindSlow(name *Str) *Binding {
	typ.prepareAncestors()
	typeMu.Lock()
	defer typeMu.Unlock()
	tab := typ.bindingsWithRoom()
	entry, old := tab.find(name)
	if old != nil && old.Valid() {
		return old
	}
	v := typ.search(name)
	b := &Binding{name: name.Exact(), tag: bindingTag(name.Hash()), value: FieldOf(v), plain: !v.IsNil() && isPlainValue(v)}
	if old == nil {
		tab.used++
	}
	entry.Store(b)
	bindingsMade++
	return b
}

// prepareAncestors builds lazy namespaces, which is better not done under typeMu.
func (typ *Type) prepareAncestors() {
	for _, ancestor := range typ.MRO() {
		ancestor.Dict()
	}
}

func (typ *Type) search(name *Str) Value {
	if typ.MRO() == nil {
		if v := typ.Dict().GetStr(name); !v.IsNil() {
			return v
		}
		return typ.Base().search(name)
	}
	for _, ancestor := range typ.MRO() {
		if v := ancestor.Dict().GetStr(name); !v.IsNil() {
			return v
		}
	}
	return Nil
}

func (typ *Type) bindingsWithRoom() *bindingTable {
	old := typ.bindings.Load()
	if old != nil && 2*old.used < len(old.entries) {
		return old
	}
	tab := &bindingTable{entries: make([]Ref[Binding], 16)}
	if old != nil && old.used >= maxBindings {
		typ.forgetBindings()
	} else if old != nil {
		tab.entries, tab.used = make([]Ref[Binding], 2*len(old.entries)), old.used
		for i := range old.entries {
			if b := old.entries[i].Load(); b != nil {
				entry, _ := tab.find(b.name)
				entry.Store(b)
			}
		}
	}
	typ.bindings.Store(tab)
	return tab
}

func (typ *Type) forgetBindings() {
	if tab := typ.bindings.Load(); tab != nil {
		for i := range tab.entries {
			if b := tab.entries[i].Load(); b != nil {
				b.stale.Store(1)
			}
		}
		typ.bindings.Store(nil)
	}
}

// rebind follows the store of v in typ or in an ancestor, and reports whether typ had a valid binding.
func (typ *Type) rebind(name *Str, v Value, plain bool) bool {
	tab := typ.bindings.Load()
	if tab == nil {
		return false
	}
	switch _, b := tab.find(name); {
	case b == nil || !b.Valid():
		return false
	case plain && b.plain && typ.search(name) == v:
		b.value.Store(v)
	default:
		b.stale.Store(1)
	}
	return true
}
