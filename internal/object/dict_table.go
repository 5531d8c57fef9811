package object

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/sched"
)

// DictTable is the storage of a dict. Entries are only appended, and published
// as value, key, index, then used. Deletion leaves a tombstone, whose key and
// value are Nil. A full table is replaced, and stays intact for late readers.
type DictTable struct {
	mask    uint64
	indices *int32 // 0 for never used, deletedIndex, or an entry's position plus 1
	entries *DictEntry
	used    Word
	first   Word // every entry before this one is a tombstone
	room    int
	front   Word // this many leading entries were left unused, for moveToFront
}

// DictEntry is an entry of a DictTable.
type DictEntry struct {
	hash  Word // of a tombstone: how many tombstones are known to precede it
	Key   Field
	Value Field
}

const deletedIndex = -1

// noEntries is the table of dicts that have none of their own. It is never written.
var noEntries = &DictTable{indices: new(int32)}

type smallTable[I, E any] struct {
	DictTable
	indices I
	entries E
}

func newSmallTable[I, E any]() *DictTable {
	t := new(smallTable[I, E])
	t.DictTable = DictTable{
		mask: uint64(unsafe.Sizeof(t.indices)/4 - 1), room: int(unsafe.Sizeof(t.entries) / unsafe.Sizeof(DictEntry{})),
		indices: (*int32)(unsafe.Pointer(&t.indices)), entries: (*DictEntry)(unsafe.Pointer(&t.entries)),
	}
	return &t.DictTable
}

// newDictTable returns a table with room for n entries or more.
func newDictTable(n int) *DictTable {
	switch {
	case n == 0:
		return noEntries
	case n <= 2:
		return newSmallTable[[4]int32, [2]DictEntry]()
	case n <= 5:
		return newSmallTable[[8]int32, [5]DictEntry]()
	case n <= 10:
		return newSmallTable[[16]int32, [10]DictEntry]()
	case n <= 21:
		return newSmallTable[[32]int32, [21]DictEntry]()
	case n > MaxItems/4:
		panic(NoMemory())
	}
	size := 1 << bits.Len(uint((n*3+1)/2-1))
	room := size * 2 / 3
	return &DictTable{mask: uint64(size - 1), indices: &make([]int32, size)[0], entries: &make([]DictEntry, room)[0], room: room}
}

// Used returns how many entries have been appended, tombstones included.
func (tab *DictTable) Used() int { return tab.used.Load() }

// Entry returns the entry at a position below Used.
func (tab *DictTable) Entry(pos int) *DictEntry {
	return (*DictEntry)(unsafe.Add(unsafe.Pointer(tab.entries), pos*int(unsafe.Sizeof(DictEntry{}))))
}

func (tab *DictTable) index(slot uint64) *int32 {
	return (*int32)(unsafe.Add(unsafe.Pointer(tab.indices), (slot&tab.mask)*4))
}

func storeIndex(p *int32, index int32) {
	if sched.PlainStores {
		*p = index
	} else {
		atomic.StoreInt32(p, index)
	}
}

// probe walks a hash's slots. The high bits feed in gradually, so that ints,
// which are their own hashes, spread well whatever their stride.
type probe struct{ slot, rest uint64 }

func probeFor(hash int64) probe { return probe{uint64(hash), uint64(hash)} }
func (p probe) next() probe     { return probe{p.slot*5 + 1 + p.rest>>5, p.rest >> 5} }

// FindStr returns the position of the str key, or -1. Keys of other types never match.
func (tab *DictTable) FindStr(key *Str) int {
	hash := key.Hash()
	for p := probeFor(hash); ; p = p.next() {
		index := int(atomic.LoadInt32(tab.index(p.slot)))
		if index == 0 {
			return -1
		} else if index == deletedIndex {
			continue
		}
		e := tab.Entry(index - 1)
		k := e.Key.Load()
		if k == key.Value() || int64(e.hash.Load()) == hash && !k.IsNil() && IsStr(k) && (*Str)(k.p).s == key.s {
			return index - 1
		}
	}
}

// find returns the position of key, or -1. It may run Python code.
func (tab *DictTable) find(t *Thread, key Value, hash int64) (int, error) {
	for p := probeFor(hash); ; p = p.next() {
	again:
		index := int(atomic.LoadInt32(tab.index(p.slot)))
		if index == 0 {
			return -1, nil
		} else if index == deletedIndex {
			continue
		}
		e := tab.Entry(index - 1)
		k := e.Key.Load()
		if k == key {
			return index - 1, nil
		}
		if k.IsNil() {
			goto again // it was removed or moved, and its index changed first
		}
		if int64(e.hash.Load()) == hash {
			if equal, err := equalKeys(t, k, key); equal || err != nil {
				return index - 1, err
			}
		}
	}
}

// findQuickly is find for a caller that holds the lock. It gives up where Python code might run.
func (tab *DictTable) findQuickly(key Value, hash int64) (pos int, sure bool) {
	for p := probeFor(hash); ; p = p.next() {
		index := int(*tab.index(p.slot))
		if index == 0 {
			return -1, true
		} else if index == deletedIndex {
			continue
		}
		if e := tab.Entry(index - 1); int64(e.hash.Load()) == hash {
			k := e.Key.Load()
			if k == key {
				return index - 1, true
			}
			if order, ok := QuickOrder(k, key); !ok || order == 0 {
				return index - 1, ok
			}
		}
	}
}

// add appends an entry for a key that is absent. There must be room.
func (tab *DictTable) add(key, value Value, hash int64) {
	pos := tab.used.Load()
	e := tab.Entry(pos)
	e.hash.Store(int(hash))
	e.Value.Store(value)
	e.Key.Store(key)
	p := probeFor(hash)
	for *tab.index(p.slot) > 0 {
		p = p.next()
	}
	storeIndex(tab.index(p.slot), int32(pos+1))
	tab.used.Store(pos + 1)
}

// remove turns a live entry into a tombstone.
func (tab *DictTable) remove(pos int) { tab.retire(pos, deletedIndex) }

// move copies a live entry to an unused position, and leaves a tombstone.
func (tab *DictTable) move(from, to int) {
	pair, e := tab.Entry(from).pair(), tab.Entry(to)
	e.hash.Store(int(pair.Hash))
	e.Value.Store(pair.Value)
	e.Key.Store(pair.Key)
	tab.used.Store(max(tab.Used(), to+1))
	tab.first.Store(min(tab.first.Load(), to))
	tab.retire(from, int32(to+1))
}

// retire turns a live entry into a tombstone, after storing index in the slot that led to it.
func (tab *DictTable) retire(pos int, index int32) {
	e := tab.Entry(pos)
	p := probeFor(int64(e.hash.Load()))
	for *tab.index(p.slot) != int32(pos+1) {
		p = p.next()
	}
	storeIndex(tab.index(p.slot), index)
	e.Value.Store(Nil)
	e.Key.Store(Nil)
	e.hash.Store(0)
	first := tab.first.Load()
	for first < tab.Used() && tab.Entry(first).Key.Load().IsNil() {
		first++
	}
	tab.first.Store(first)
}

// last returns the position of the last live entry, or -1. It notes the
// tombstones that it passes, so that popping stays linear.
func (tab *DictTable) last() int {
	end := tab.Used() - 1
	pos := end
	for pos >= 0 && tab.Entry(pos).Key.Load().IsNil() {
		pos -= 1 + tab.Entry(pos).hash.Load()
	}
	if pos < end {
		tab.Entry(end).hash.Store(end - pos - 1)
	}
	return pos
}

// copyWithRoom returns a table that holds tab's live entries and has room for n.
func (tab *DictTable) copyWithRoom(n int) *DictTable { return tab.copyTo(newDictTable(n)) }

// clone is copyWithRoom for the table's length, which is n.
func (tab *DictTable) clone(n int) *DictTable {
	next := newDictTable(n)
	if n == 0 || n != tab.Used() || next.mask != tab.mask {
		return tab.copyTo(next)
	}
	copy(unsafe.Slice(next.indices, tab.mask+1), unsafe.Slice(tab.indices, tab.mask+1))
	copy(unsafe.Slice(next.entries, n), unsafe.Slice(tab.entries, n))
	next.used.Store(n)
	return next
}

func (tab *DictTable) copyTo(next *DictTable) *DictTable {
	for pos := tab.first.Load(); pos < tab.Used(); pos++ {
		if e := tab.Entry(pos); !e.Key.Load().IsNil() {
			next.add(e.Key.Load(), e.Value.Load(), int64(e.hash.Load()))
		}
	}
	return next
}
