package object

import (
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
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
	first   position // every entry before this one is a tombstone
	front   position // this many leading entries were left unused, for moveToFront
	room    int32
	// borrowed says that indices is a KeyTemplate's. Such a table is full.
	borrowed bool
}

// position is a Word of half the size.
type position struct{ n int32 }

func (p *position) Load() int   { return int(atomic.LoadInt32(&p.n)) }
func (p *position) Store(n int) { storeIndex(&p.n, int32(n)) }

// DictEntry is an entry of a DictTable.
type DictEntry struct {
	hash  Word // of a tombstone: how many tombstones are known to precede it
	Key   Field
	Value Field
}

const deletedIndex = -1

// What a search returns in place of a position.
const (
	absent = -1
	unsure = -2 // only Python code can tell
)

// noEntries is the table of dicts that have none of their own. It is never written.
var noEntries = &DictTable{indices: new(int32)}

// A smallTable says how to make a table of one size, in one allocation with its arrays.
type smallTable struct {
	blocks.Kind
	slots, room int
}

// smallTableOf takes the types of the arrays of entries and of indices.
func smallTableOf[E, I any]() *smallTable {
	type whole struct {
		DictTable
		indices I
		entries E
	}
	var w *whole
	return &smallTable{blocks.KindOf[whole](), int(unsafe.Sizeof(w.indices) / 4), int(unsafe.Sizeof(w.entries) / unsafe.Sizeof(DictEntry{}))}
}

func (s *smallTable) make() *DictTable {
	tab := (*DictTable)(s.New())
	indices := unsafe.Add(unsafe.Pointer(tab), unsafe.Sizeof(*tab))
	tab.mask, tab.room = uint64(s.slots)-1, int32(s.room)
	tab.indices, tab.entries = (*int32)(indices), (*DictEntry)(unsafe.Add(indices, 4*s.slots))
	return tab
}

// byRoom lists, for each number of entries, the first of tables that has room for it.
func byRoom(tables ...*smallTable) (list []*smallTable) {
	for _, s := range tables {
		for len(list) <= s.room {
			list = append(list, s)
		}
	}
	return list
}

var smallTables = byRoom(
	smallTableOf[[2]DictEntry, [4]int32](), smallTableOf[[4]DictEntry, [8]int32](), smallTableOf[[6]DictEntry, [16]int32](),
	smallTableOf[[8]DictEntry, [16]int32](), smallTableOf[[12]DictEntry, [32]int32](), smallTableOf[[16]DictEntry, [32]int32](),
	smallTableOf[[24]DictEntry, [64]int32](), smallTableOf[[32]DictEntry, [64]int32](),
)

// newDictTable returns a table with room for n entries or more. At least half of its index stays
// empty, since each collision costs a mispredicted branch.
func newDictTable(n int) *DictTable {
	switch {
	case n == 0:
		return noEntries
	case n < len(smallTables):
		return smallTables[n].make()
	case n > MaxItems/4:
		panic(NoMemory())
	}
	size := 2 * powerOfTwoFor(n)
	return &DictTable{mask: uint64(size - 1), indices: &make([]int32, size)[0], entries: &make([]DictEntry, n)[0], room: int32(n)}
}

// powerOfTwoFor returns the least that is n or more.
func powerOfTwoFor(n int) int { return 1 << bits.Len(uint(n-1)) }

// roomToGrow returns the size of the table that replaces a full one of n live entries.
func roomToGrow(n int) int {
	switch {
	case n < 4:
		return 6
	case n <= 6:
		return 12
	}
	return powerOfTwoFor(n + n/2 + 1)
}

func (tab *DictTable) isFull() bool { return tab.Used() == int(tab.room) }

func (tab *DictTable) slots() []int32 { return unsafe.Slice(tab.indices, tab.mask+1) }

// position returns where a slot of the index leads: to an entry, to absent, or below that if its entry was deleted.
func (tab *DictTable) position(slot uint64) int { return int(atomic.LoadInt32(tab.index(slot))) - 1 }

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
		same := int64(e.hash.Load()) == hash // before the key, as a tombstone loses its key first
		k := e.Key.Load()
		if k == key {
			return index - 1, nil
		}
		if k.IsNil() {
			goto again // it was removed or moved, and its index changed first
		}
		if same {
			if equal, err := Equal(t, k, key); equal || err != nil {
				return index - 1, err
			}
		}
	}
}

// seek is find, but returns unsure where Python code might run. If key is Nil, a tuple of items is sought.
func (tab *DictTable) seek(key Value, hash int64, items []Value) int {
	for p := probeFor(hash); ; {
		pos := tab.position(p.slot)
		if pos == absent {
			return absent
		} else if pos >= 0 {
			e := tab.Entry(pos)
			same := int64(e.hash.Load()) == hash
			if k := e.Key.Load(); k.IsNil() {
				continue // it was removed or moved, and its index changed first
			} else if k == key || same && areEqualStrs(k, key) {
				return pos
			} else if same {
				if equal, sure := matchesQuickly(k, key, items); equal {
					return pos
				} else if !sure {
					return unsure
				}
			}
		}
		p = p.next()
	}
}

// add appends an entry for a key that is absent. There must be room.
func (tab *DictTable) add(key, value Value, hash int64) {
	pos := tab.used.Load()
	tab.Entry(pos).publish(key, value, hash)
	storeIndex(tab.freeIndex(hash), int32(pos+1))
	tab.used.Store(pos + 1)
}

func (e *DictEntry) publish(key, value Value, hash int64) {
	e.hash.Store(int(hash))
	e.Value.Store(value)
	e.Key.Store(key)
}

func (tab *DictTable) freeIndex(hash int64) *int32 {
	p := probeFor(hash)
	for *tab.index(p.slot) > 0 {
		p = p.next()
	}
	return tab.index(p.slot)
}

// remove turns a live entry into a tombstone.
func (tab *DictTable) remove(pos int) { tab.retire(pos, deletedIndex) }

// move copies a live entry to an unused position, and leaves a tombstone.
func (tab *DictTable) move(from, to int) {
	pair := tab.Entry(from).pair()
	tab.Entry(to).publish(pair.Key, pair.Value, pair.Hash)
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

// clone returns a table that holds tab's n live entries, and has room for more.
func (tab *DictTable) clone(n, more int) *DictTable {
	next := newDictTable(n + more)
	if n == 0 || n != tab.Used() {
		return tab.copyTo(next)
	}
	entries := unsafe.Slice(next.entries, n)
	copy(entries, unsafe.Slice(tab.entries, n))
	if next.used.Store(n); next.mask == tab.mask {
		copy(next.slots(), tab.slots())
		return next
	}
	for pos := range entries {
		*next.freeIndex(int64(entries[pos].hash.n)) = int32(pos + 1)
	}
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
