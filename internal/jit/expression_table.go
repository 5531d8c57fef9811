package jit

import "math/bits"

// An expressionTable maps expressions to pointers. A Go map would take a tenth of the compiler's time.
type expressionTable[V any] struct {
	slots   []int32 // 0, or the index of an entry plus 1
	entries []tableEntry[V]
}

type tableEntry[V any] struct {
	key   expression
	value *V
}

func (e *expression) hash() uint64 {
	h := uint64(e.aux) ^ uint64(e.epoch)<<20 ^ uint64(e.op)<<48 ^ uint64(e.cond)<<56
	if e.a != nil {
		h += uint64(e.a.ID) << 32
	}
	if e.b != nil {
		h += uint64(e.b.ID) << 10
	}
	high, low := bits.Mul64(h, 0x9E3779B97F4A7C15)
	return high ^ low>>32
}

// find returns the slot that leads to e's entry, or the empty one that would.
func (t *expressionTable[V]) find(e *expression) *int32 {
	for i := e.hash(); ; i++ {
		if slot := &t.slots[i&uint64(len(t.slots)-1)]; *slot == 0 || t.entries[*slot-1].key == *e {
			return slot
		}
	}
}

// get returns e's value, or nil.
func (t *expressionTable[V]) get(e expression) *V {
	if slot := t.find(&e); *slot != 0 {
		return t.entries[*slot-1].value
	}
	return nil
}

// place returns where e's value is kept, until the next call.
func (t *expressionTable[V]) place(e expression) **V {
	if 2*len(t.entries) >= len(t.slots) {
		t.slots = make([]int32, 4*len(t.slots))
		for i := range t.entries {
			*t.find(&t.entries[i].key) = int32(i + 1)
		}
	}
	slot := t.find(&e)
	if *slot == 0 {
		t.entries = append(t.entries, tableEntry[V]{key: e})
		*slot = int32(len(t.entries))
	}
	return &t.entries[*slot-1].value
}

func (t *expressionTable[V]) reset() {
	clear(t.entries)
	t.entries = t.entries[:0]
	if clear(t.slots); t.slots == nil {
		t.slots = make([]int32, 1024)
	}
}
