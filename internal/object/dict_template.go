package object

import "unsafe"

// A KeyTemplate makes dicts that start with the same keys. They share its index until their keys change.
type KeyTemplate struct {
	keys  []*Str
	table *DictTable
}

// NewKeyTemplate returns a template, or nil if there are no keys, or they are not distinct plain strs.
// It keeps keys.
func NewKeyTemplate(keys []*Str) *KeyTemplate {
	if len(keys) == 0 {
		return nil
	}
	tab := newDictTable(len(keys))
	for _, key := range keys {
		if !key.Value().hasShape(&strType.root) || tab.FindStr(key) >= 0 {
			return nil
		}
		tab.add(key.Value(), None, key.Hash())
	}
	// The dicts would keep all of a small table alive if they pointed into it.
	tab.indices = &append([]int32(nil), tab.slots()...)[0]
	return &KeyTemplate{keys, tab}
}

// Keys returns the keys, which must not be changed.
func (k *KeyTemplate) Keys() []*Str { return k.keys }

// NewDict returns a dict with a value for each key.
func (k *KeyTemplate) NewDict(t *Thread, values []Value) *Dict {
	return newDictWith(t, k.newTable(values), len(k.keys))
}

// NewSharedDict is NewDict for one that no thread owns.
func (k *KeyTemplate) NewSharedDict(values []Value) *Dict {
	d := NewSharedDict()
	d.table, d.length = RefOf(k.newTable(values)), WordOf(len(k.keys))
	return d
}

func (k *KeyTemplate) newTable(values []Value) *DictTable {
	n := len(k.keys)
	tab := newUnindexedTable(n)
	tab.mask, tab.indices, tab.used, tab.room, tab.borrowed = k.table.mask, k.table.indices, WordOf(n), int32(n), true
	entries, models := unsafe.Slice(tab.entries, n), unsafe.Slice(k.table.entries, n)
	for i, v := range values[:n] {
		entries[i] = DictEntry{models[i].hash, models[i].Key, FieldOf(v)}
	}
	return tab
}

var unindexedTables = byRoom(
	smallTableOf[[2]DictEntry, [0]int32](), smallTableOf[[3]DictEntry, [0]int32](), smallTableOf[[4]DictEntry, [0]int32](),
	smallTableOf[[5]DictEntry, [0]int32](), smallTableOf[[6]DictEntry, [0]int32](), smallTableOf[[8]DictEntry, [0]int32](),
	smallTableOf[[11]DictEntry, [0]int32](), smallTableOf[[15]DictEntry, [0]int32](),
)

// newUnindexedTable returns a table of which only the entries are set. There are n or more.
func newUnindexedTable(n int) *DictTable {
	if n < len(unindexedTables) {
		return unindexedTables[n].make()
	}
	return &DictTable{entries: &make([]DictEntry, n)[0]}
}

// ownIndex makes sure that the index of a locked dict can be written, and returns its table.
// Entries keep their positions.
func (d *Dict) ownIndex() *DictTable {
	tab := d.Table()
	if tab.borrowed {
		tab = tab.clone(tab.Used(), 0)
		d.table.Store(tab)
	}
	return tab
}
