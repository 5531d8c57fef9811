package object

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// Hashing a simple key, and comparing it with another, runs no Python code. It is
// an immediate int, a str, or a tuple of those. A tuple can be sought by its items alone.

func isSimpleItem(v Value) bool { return v.IsSmall() || v.hasShape(&strType.root) }

func isSimple(v Value) bool {
	if tuple, ok := ExactTuple(v); ok {
		return !slices.ContainsFunc(tuple.Items(), func(item Value) bool { return !isSimpleItem(item) })
	}
	return isSimpleItem(v)
}

func hashOfItem(v Value) int64 {
	if v.IsSmall() {
		return arith.HashInt(int64(v.Small()))
	}
	return (*Str)(v.p).Hash()
}

// tupleHash is xxHash's mixing, as in CPython, so that sets of tuples of numbers iterate in the same order.
type tupleHash uint64

const emptyTupleHash tupleHash = 2870177450012600261

func (h tupleHash) with(item int64) tupleHash {
	return tupleHash(bits.RotateLeft64(uint64(h)+uint64(item)*14029467366897019727, 31) * 11400714785074694791)
}

func (h tupleHash) finish(length int) int64 {
	if h += tupleHash(length) ^ (emptyTupleHash ^ 3527539); int64(h) == -1 {
		return 1546275796
	}
	return int64(h)
}

func hashOfSimpleItems(items []Value) (hash int64, simple bool) {
	h := emptyTupleHash
	for _, item := range items {
		switch {
		case uint64(item.Small()) < MaxSmall: // such an int is its own hash
			h = h.with(int64(item.Small()))
		case isSimpleItem(item):
			h = h.with(hashOfItem(item))
		default:
			return 0, false
		}
	}
	return h.finish(len(items)), true
}

// surelyEqual reports whether k is simple, and equal to the simple item key, or if that is Nil to a tuple of items.
func surelyEqual(k, key Value, items []Value) bool {
	if !key.IsNil() {
		return sameSimpleItem(k, key)
	}
	tuple, ok := ExactTuple(k)
	if !ok || tuple.Len() != len(items) {
		return false
	}
	for i, item := range tuple.Items() {
		if item != items[i] && !sameSimpleItem(item, items[i]) {
			return false
		}
	}
	return true
}

func sameSimpleItem(a, b Value) bool {
	return a == b || a.hasShape(&strType.root) && b.hasShape(&strType.root) && (*Str)(a.p).s == (*Str)(b.p).s
}

// findSimple is find for a caller that cannot run Python code. It is not sure if it would have to.
// If key is Nil, a tuple of items is sought.
func (tab *DictTable) findSimple(key Value, items []Value) (pos int, hash int64, sure bool) {
	if tuple, ok := ExactTuple(key.OrNone()); ok {
		key, items = Nil, tuple.Items()
	}
	if key.IsNil() {
		hash, sure = hashOfSimpleItems(items)
	} else if sure = isSimpleItem(key); sure {
		hash = hashOfItem(key)
	}
	for p := probeFor(hash); sure; p = p.next() {
		index := int(atomic.LoadInt32(tab.index(p.slot)))
		if index == 0 {
			return -1, hash, true
		} else if index == deletedIndex {
			continue
		}
		e := tab.Entry(index - 1)
		if k := e.Key.Load(); int64(e.hash.Load()) == hash && !k.IsNil() {
			if surelyEqual(k, key, items) {
				return index - 1, hash, true
			}
			sure = isSimple(k)
		}
	}
	return 0, 0, false
}

// GetSimple is Get for a caller that cannot run Python code, and reports whether it has the answer.
// If key is Nil, a tuple of items is sought.
func (d *Dict) GetSimple(key Value, items ...Value) (Value, bool) {
	tab := d.Table()
	pos, _, sure := tab.findSimple(key, items)
	if !sure || pos < 0 {
		return Nil, sure
	}
	v := tab.Entry(pos).Value.Load()
	return v, !v.IsNil()
}

// SetSimple is Set for a caller that can neither run Python code nor wait, and reports whether it has stored.
func (d *Dict) SetSimple(t *Thread, key, v Value, items ...Value) bool {
	if !t.Owns(&d.Lock) {
		return false
	}
	pos, hash, sure := d.Table().findSimple(key, items)
	if sure && pos >= 0 {
		d.Table().Entry(pos).Value.Store(v)
	} else if sure {
		if key.IsNil() {
			key = NewTuple(items...).Value()
		}
		d.add(key, v, hash)
	}
	return sure
}
