package object

import "sync/atomic"

// isSimpleKey reports whether hashing v, and comparing it with another such key, runs no Python code.
func isSimpleKey(v Value) bool {
	tuple, ok := ExactTuple(v)
	if !ok {
		return v.IsSmall() || v.hasShape(&strType.root)
	}
	for _, item := range tuple.Items() {
		if !item.IsSmall() && !item.hasShape(&strType.root) {
			return false
		}
	}
	return true
}

// findSimple is find for a caller that cannot run Python code. It is not sure if it would have to.
func (tab *DictTable) findSimple(t *Thread, key Value) (pos int, hash int64, sure bool) {
	if !isSimpleKey(key) {
		return 0, 0, false
	}
	hash, err := Hash(t, key)
	for p := probeFor(hash); err == nil; p = p.next() {
		index := int(atomic.LoadInt32(tab.index(p.slot)))
		if index == 0 {
			return -1, hash, true
		} else if index == deletedIndex {
			continue
		}
		e := tab.Entry(index - 1)
		k := e.Key.Load()
		equal := k == key
		if !equal && int64(e.hash.Load()) == hash && !k.IsNil() {
			if !isSimpleKey(k) {
				break
			}
			equal, err = Equal(t, k, key)
		}
		if equal {
			return index - 1, hash, true
		}
	}
	return 0, 0, false
}

// GetSimple is Get for a caller that cannot run Python code, and reports whether it has the answer.
func (d *Dict) GetSimple(t *Thread, key Value) (Value, bool) {
	tab := d.Table()
	pos, _, sure := tab.findSimple(t, key)
	if !sure || pos < 0 {
		return Nil, sure
	}
	v := tab.Entry(pos).Value.Load()
	return v, !v.IsNil()
}

// SetSimple is Set for a caller that can neither run Python code nor wait, and reports whether it has stored.
func (d *Dict) SetSimple(t *Thread, key, v Value) bool {
	if !t.Owns(&d.Lock) {
		return false
	}
	pos, hash, sure := d.Table().findSimple(t, key)
	if sure && pos >= 0 {
		d.Table().Entry(pos).Value.Store(v)
	} else if sure {
		d.add(key, v, hash)
	}
	return sure
}
