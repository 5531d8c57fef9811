package object

import (
	"slices"
	"sync/atomic"
)

// Hashing a simple key, and comparing it with another, runs no Python code. It is
// an immediate int, a str, or a tuple of those.

func isSimpleItem(v Value) bool { return v.IsSmall() || v.hasShape(&strType.root) }

func hashSimple(t *Thread, key Value) (hash int64, simple bool) {
	var err error
	if tuple, ok := ExactTuple(key); ok {
		for _, item := range tuple.Items() {
			if !isSimpleItem(item) {
				return 0, false
			}
		}
		hash, err = HashItems(t, tuple.Items())
	} else if isSimpleItem(key) {
		hash, err = Hash(t, key)
	} else {
		return 0, false
	}
	return hash, err == nil
}

// surelyEqual reports whether a is equal to the simple key b, and simple too.
func surelyEqual(a, b Value) bool {
	if x, ok := ExactTuple(a); ok {
		y, ok := ExactTuple(b)
		return ok && slices.EqualFunc(x.Items(), y.Items(), sameSimpleItem)
	}
	return sameSimpleItem(a, b)
}

func sameSimpleItem(a, b Value) bool {
	return a == b || a.hasShape(&strType.root) && b.hasShape(&strType.root) && (*Str)(a.p).s == (*Str)(b.p).s
}

// findSimple is find for a caller that cannot run Python code. It is not sure if it would have to.
func (tab *DictTable) findSimple(t *Thread, key Value) (pos int, hash int64, sure bool) {
	hash, simple := hashSimple(t, key)
	for p := probeFor(hash); simple; p = p.next() {
		index := int(atomic.LoadInt32(tab.index(p.slot)))
		if index == 0 {
			return -1, hash, true
		} else if index == deletedIndex {
			continue
		}
		e := tab.Entry(index - 1)
		k := e.Key.Load()
		if k == key {
			return index - 1, hash, true
		} else if int64(e.hash.Load()) != hash || k.IsNil() {
			continue
		} else if surelyEqual(k, key) {
			return index - 1, hash, true
		}
		_, simple = hashSimple(t, k)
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
