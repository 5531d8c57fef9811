package object

import (
	"math/bits"
	"unsafe"
)

// setTable is the storage of a set: open addressing, with the probe order and sizes that make
// sets of numbers iterate as they do on CPython. An entry is published as hash, then key. A table
// that has been replaced stays intact for late readers.
type setTable struct {
	entries []setEntry
	// live has a bit for each of the first entries, set while it holds a key, so that iterating
	// over a small set need not look at the others.
	live [2]Word
}

type setEntry struct {
	key  Field // Nil if never used, or removedKey
	hash Word
}

const (
	minSetSlots = 8
	setRunSlots = 10 // neighbours that are probed before each jump
)

var (
	// removedKey is a tombstone. It has no type, and never leaves the table.
	removedKey = new(Header).Value()
	// noKeys is the table of sets that have none of their own. It is never written.
	noKeys = newSetTable(0)
)

// newSetTable returns a table with more than n slots.
func newSetTable(n int) *setTable {
	switch {
	case n < minSetSlots:
		return newSmallSetTable[[minSetSlots]setEntry]()
	case n < 16:
		return newSmallSetTable[[16]setEntry]()
	case n < 32:
		return newSmallSetTable[[32]setEntry]()
	case n > MaxItems/2:
		panic(NoMemory())
	}
	return &setTable{entries: make([]setEntry, 1<<bits.Len(uint(n)))}
}

func newSmallSetTable[Array any]() *setTable {
	small := new(struct {
		setTable
		array Array
	})
	small.entries = unsafe.Slice((*setEntry)(unsafe.Pointer(&small.array)), unsafe.Sizeof(small.array)/unsafe.Sizeof(setEntry{}))
	return &small.setTable
}

func isLive(key Value) bool { return !key.IsNil() && key != removedKey }

// home returns the first entry that a probe looks at.
func (tab *setTable) home(hash int64) *setEntry { return &tab.entries[int(hash)&(len(tab.entries)-1)] }

// run returns the entries that a probe looks at before it jumps again.
func (tab *setTable) run(p probe) []setEntry {
	i := int(p.slot) & (len(tab.entries) - 1)
	if i+setRunSlots <= len(tab.entries) {
		return tab.entries[i : i+setRunSlots]
	}
	return tab.entries[i : i+1]
}

// crowdedBy reports whether the table is too small for n keys and tombstones.
func (tab *setTable) crowdedBy(n int) bool { return n*5 >= (len(tab.entries)-1)*3 }

// put stores a key in a free entry.
func (tab *setTable) put(e *setEntry, key Value, hash int64) {
	e.hash.Store(int(hash))
	e.key.Store(key)
	tab.flipLive(e)
}

// add is put for a table without tombstones that lacks key.
func (tab *setTable) add(key Value, hash int64) { tab.put(tab.unused(hash), key, hash) }

func (tab *setTable) flipLive(e *setEntry) {
	i := (uintptr(unsafe.Pointer(e)) - uintptr(unsafe.Pointer(unsafe.SliceData(tab.entries)))) / unsafe.Sizeof(*e)
	if word := i / 64; word < uintptr(len(tab.live)) {
		tab.live[word].Store(tab.live[word].Load() ^ 1<<(i%64))
	}
}

// unused returns the first entry that has never held a key, of those that hash leads to.
func (tab *setTable) unused(hash int64) *setEntry {
	if e := tab.home(hash); e.key.Load().IsNil() {
		return e
	}
	return tab.unusedAfterCollision(hash)
}

func (tab *setTable) unusedAfterCollision(hash int64) *setEntry {
	for p := probeFor(hash); ; p = p.next() {
		run := tab.run(p)
		for i := range run {
			if run[i].key.Load().IsNil() {
				return &run[i]
			}
		}
	}
}

// all iterates over the keys and their hashes.
func (tab *setTable) all(yield func(key Value, hash int64) bool) {
	for start := 0; start < len(tab.entries); start += 64 {
		for used := tab.usedFrom(start); used != 0; used &= used - 1 {
			e := &tab.entries[start+bits.TrailingZeros64(used)]
			if key := e.key.Load(); key != removedKey && !yield(key, int64(e.hash.Load())) {
				return
			}
		}
	}
}

// usedFrom returns a bit for each of up to 64 entries. It is set for a key, perhaps for a
// tombstone, and never for an entry that has not been used.
func (tab *setTable) usedFrom(start int) uint64 {
	if word := uint(start) / 64; word < uint(len(tab.live)) {
		return uint64(tab.live[word].Load())
	}
	return tab.survey(start)
}

// survey is usedFrom for 64 entries. Which are used is unpredictable, so it takes no branch on that.
func (tab *setTable) survey(start int) (used uint64) {
	for i := start + 60; i >= start; i -= 4 {
		e := (*[4]setEntry)(tab.entries[i:])
		used = used<<4 | e[3].usedBit()<<3 | e[2].usedBit()<<2 | e[1].usedBit()<<1 | e[0].usedBit()
	}
	return used
}

func (e *setEntry) usedBit() uint64 {
	if e.key.Load().IsNil() {
		return 0
	}
	return 1
}

// fill stores the keys of a stable table in dst, which has room for just them.
func (tab *setTable) fill(dst []Value) {
	for key := range tab.all {
		dst[0], dst = key, dst[1:]
	}
}

// rehashed returns a table of more than n slots with tab's keys.
func (tab *setTable) rehashed(n int) *setTable {
	next := newSetTable(n)
	for key, hash := range tab.all {
		next.add(key, hash)
	}
	return next
}

// clone returns a copy of a table that nobody is writing.
func (tab *setTable) clone() *setTable {
	next := newSetTable(len(tab.entries) - 1)
	copy(next.entries, tab.entries)
	next.live = tab.live
	return next
}
