package object

import (
	"iter"
	"math/bits"
	"unsafe"

	"github.com/gorgon-py/gorgon/internal/blocks"
	"github.com/gorgon-py/gorgon/internal/sched"
)

// setTable is the storage of a set: open addressing, with the probe order and sizes that make
// sets of numbers iterate as they do on CPython. Each slot has a key and a one-byte tag, and a
// search looks at eight tags at once, so that collisions cost no branches.
//
// A slot is published as hash, key, then tag. A table that has been replaced stays intact for late readers.
type setTable struct {
	mask int
	keys *Field // Nil if never used, or removedKey
	tags *Word  // eight to a word, and one word more
	// hashes is nil until a key needs it: plain strs and immediate ints know theirs.
	hashes     Ref[Word]
	fill       int  // keys and tombstones
	frozenHash Word // of a frozenset, or 0
}

const (
	minSetSlots = 8
	setRunSlots = 10 // neighbours that are probed before each jump

	// The tag of a slot that was never used is 0, and that of a key is liveTag and 7 bits of its hash.
	removedTag = 0x02
	liveTag    = 0x80

	eachByte = 0x0101010101010101
	allTags  = liveTag * eachByte
)

var (
	// removedKey is a tombstone. It has no type, and never leaves the table.
	removedKey = new(Header).Value()
	// noKeys is the table of sets that have none of their own. It is never written.
	noKeys = newSetTable(0)
)

func isLive(key Value) bool { return !key.IsNil() && key != removedKey }

// smallSetTables holds the tables that are one allocation with their arrays, from the least.
var smallSetTables = [...]blocks.Kind{
	smallSetTableOf[[minSetSlots]Field, [2]Word](), smallSetTableOf[[16]Field, [3]Word](), smallSetTableOf[[32]Field, [5]Word](),
	smallSetTableOf[[64]Field, [9]Word](), smallSetTableOf[[128]Field, [17]Word](),
}

func smallSetTableOf[Keys, Tags any]() blocks.Kind {
	return blocks.KindOf[struct {
		setTable
		keyArray Keys
		tagArray Tags
	}]()
}

// newSetTable returns a table with more than n slots.
func newSetTable(n int) *setTable {
	size := bits.Len(uint(n) / minSetSlots)
	slots := minSetSlots << size
	if size < len(smallSetTables) {
		tab := (*setTable)(smallSetTables[size].New())
		keys := unsafe.Add(unsafe.Pointer(tab), unsafe.Sizeof(*tab))
		tab.mask, tab.keys, tab.tags = slots-1, (*Field)(keys), (*Word)(unsafe.Add(keys, slots*int(wordSize)))
		return tab
	} else if n > MaxItems/2 {
		panic(NoMemory())
	}
	return &setTable{mask: slots - 1, keys: (*Field)(allocWords(slots)), tags: &make([]Word, slots/8+1)[0]}
}

func wordAt(first *Word, i int) *Word { return (*Word)(unsafe.Add(unsafe.Pointer(first), i*8)) }

func (tab *setTable) key(slot int) *Field { return fieldAt(unsafe.Pointer(tab.keys), slot) }

func knowsHash(key Value) bool { return key.IsSmall() || key.hasShape(&strType.root) }

// hashAt returns the hash of the key that was read from a slot.
func (tab *setTable) hashAt(slot int, key Value) int64 {
	if hash, ok := knownHash(key); ok {
		return hash
	} else if knowsHash(key) {
		hash, _ = QuickHash(key)
		return hash
	}
	return int64(wordAt(tab.hashes.Load(), slot).Load())
}

// tagOf mixes the hash, as that of an int has no high bits.
func tagOf(hash int64) uint64 { return uint64(hash)*0x9e3779b97f4a7c15>>57 | liveTag }

// tagsFrom returns the tags of eight slots. It reads aligned words, which is atomic everywhere.
func (tab *setTable) tagsFrom(slot int) uint64 {
	words, shift := (*[2]Word)(unsafe.Add(unsafe.Pointer(tab.tags), slot&^7)), uint(slot)*8
	return uint64(words[0].Load())>>(shift&63) | uint64(words[1].Load())<<1<<(^shift&63)
}

// quickTagsFrom is tagsFrom for a table that was not just written, where an unaligned load would stall.
func (tab *setTable) quickTagsFrom(slot int) uint64 {
	if sched.PlainStores {
		return *(*uint64)(unsafe.Add(unsafe.Pointer(tab.tags), slot))
	}
	return tab.tagsFrom(slot)
}

// zeroBytes marks the top bit of each byte that is zero, and perhaps of a byte of 1 after one.
func zeroBytes(w uint64) uint64 { return (w - eachByte) &^ w & allTags }

func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// A window is the slots that a search looks at in one step.
type window struct {
	probe
	start int
	span  uint64 // the top bit of each tag that counts
}

func (tab *setTable) windowAt(p probe) window {
	w := window{p, int(p.slot) & tab.mask, allTags}
	if w.start+setRunSlots-1 > tab.mask {
		w.span = liveTag
	}
	return w
}

func (tab *setTable) windowAfter(w window) window {
	if w.span == allTags {
		return window{w.probe, w.start + 8, allTags >> (8 * (16 - setRunSlots))}
	}
	return tab.windowAt(w.next())
}

// firstStop returns the slot that settles most searches, given the tags from their first: it holds
// the key, or was never used. Any other key there means that the search must go on.
func firstStop(home, mask int, tags, tag uint64) int {
	others, alone := tags^tag*eachByte, uint64((mask-home-(setRunSlots-1))>>63)
	return home + firstMarked(((tags-eachByte)&^tags|(others-eachByte)&^others|alone)&allTags|liveTag<<56)
}

// seek returns the slot of a key, or else the complement of the first unused one that its hash leads
// to. It is not sure where Python code might run.
func (tab *setTable) seek(key Value, hash int64) (slot int, sure bool) {
	home := int(hash) & tab.mask
	if key.IsSmall() { // ints seldom collide, so these branches are predictable
		if k := tab.key(home).Load(); k == key {
			return home, true
		} else if k.IsNil() {
			return ^home, true
		}
	}
	slot = firstStop(home, tab.mask, tab.tagsFrom(home), tagOf(hash))
	if k := tab.key(slot).Load(); k == key {
		return slot, true
	} else if k.IsNil() {
		return ^slot, true
	} else if areEqualStrs(k, key) {
		return slot, true
	}
	return tab.seekFully(key, hash, nil)
}

// seekFully is seek. If key is Nil, a tuple of items is sought.
func (tab *setTable) seekFully(key Value, hash int64, items []Value) (slot int, sure bool) {
	wanted := tagOf(hash) * eachByte
	for w := tab.windowAt(probeFor(hash)); ; w = tab.windowAfter(w) {
		tags := tab.tagsFrom(w.start)
		for alike := zeroBytes(tags^wanted) & w.span; alike != 0; alike &= alike - 1 {
			slot = w.start + firstMarked(alike)
			if k := tab.key(slot).Load(); !isLive(k) {
				continue
			} else if k == key || items != nil && holdsTheSame(k, items) {
				return slot, true
			} else if equal, sure := matchesQuickly(k, key, items); equal {
				return slot, true
			} else if !sure && tab.hashAt(slot, k) == hash {
				return -1, false
			}
		}
		if unused := zeroBytes(tags) & w.span; unused != 0 {
			return ^(w.start + firstMarked(unused)), true
		}
	}
}

// withHash iterates over the slots and keys that have a hash.
func (tab *setTable) withHash(hash int64) iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for w := tab.windowAt(probeFor(hash)); ; w = tab.windowAfter(w) {
			for alike := zeroBytes(tab.tagsFrom(w.start)^tagOf(hash)*eachByte) & w.span; alike != 0; alike &= alike - 1 {
				slot := w.start + firstMarked(alike)
				if k := tab.key(slot).Load(); isLive(k) && tab.hashAt(slot, k) == hash && !yield(slot, k) {
					return
				}
			}
			if zeroBytes(tab.tagsFrom(w.start))&w.span != 0 {
				return
			}
		}
	}
}

// unused returns the first slot that has never held a key, of those that hash leads to.
func (tab *setTable) unused(hash int64) int {
	for w := tab.windowAt(probeFor(hash)); ; w = tab.windowAfter(w) {
		if unused := zeroBytes(tab.tagsFrom(w.start)) & w.span; unused != 0 {
			return w.start + firstMarked(unused)
		}
	}
}

// placeFor is unused, with a shorter way for the first slot.
func (tab *setTable) placeFor(hash int64) int {
	if slot := int(hash) & tab.mask; tab.key(slot).Load().IsNil() {
		return slot
	}
	return tab.unused(hash)
}

// reusable returns the last tombstone before the first unused slot that hash leads to, or else that slot.
func (tab *setTable) reusable(hash int64, slot int) int {
	for w := tab.windowAt(probeFor(hash)); ; w = tab.windowAfter(w) {
		tags := tab.tagsFrom(w.start)
		unused := zeroBytes(tags) & w.span
		if removed := ^tags & w.span & (unused - 1) &^ unused; removed != 0 {
			slot = w.start + (bits.Len64(removed)-1)>>3
		}
		if unused != 0 {
			return slot
		}
	}
}

// crowdedBy reports whether the table is too small for n keys and tombstones.
func (tab *setTable) crowdedBy(n int) bool { return n*5 >= tab.mask*3 }

// setTag returns the tag that it replaces.
func (tab *setTable) setTag(slot int, tag uint64) (old uint64) {
	word, shift := wordAt(tab.tags, slot>>3), uint(slot)*8&63
	tags := uint64(word.Load())
	old = tags >> shift & 0xff
	word.Store(int(tags ^ (old^tag)<<shift))
	return old
}

func (tab *setTable) keepHash(slot int, hash int64) {
	if tab.hashes.Load() == nil {
		tab.hashes.Store(&make([]Word, tab.mask+1)[0])
	}
	wordAt(tab.hashes.Load(), slot).Store(int(hash))
}

func (tab *setTable) vacate(slot int) {
	tab.setTag(slot, removedTag)
	tab.key(slot).Store(removedKey)
}

// liveFrom returns a bit for each of up to 64 slots, from a multiple of 64, that is set if it holds a key.
func (tab *setTable) liveFrom(start int) (live uint64) {
	const gather = 0x0002040810204081 // moves the top bits of the bytes into the top byte
	for i := min(tab.mask, start+63) >> 3; i >= start>>3; i-- {
		live = live<<8 | uint64(wordAt(tab.tags, i).Load())&allTags*gather>>56
	}
	return live
}

// all iterates over the keys and their hashes.
func (tab *setTable) all(yield func(key Value, hash int64) bool) {
	for start := 0; start <= tab.mask; start += 64 {
		for live := tab.liveFrom(start); live != 0; live &= live - 1 {
			slot := start + bits.TrailingZeros64(live)
			if key := tab.key(slot).Load(); isLive(key) && !yield(key, tab.hashAt(slot, key)) {
				return
			}
		}
	}
}

// copyKeys stores the keys of a stable table in dst, which has room for just them.
func (tab *setTable) copyKeys(dst []Value) {
	for start, i := 0, 0; start <= tab.mask; start += 64 {
		for live := tab.liveFrom(start); live != 0; live, i = live&(live-1), i+1 {
			dst[i] = tab.key(start + bits.TrailingZeros64(live)).Load()
		}
	}
}

// rehashed returns a table of more than n slots with the keys of one that nobody is writing.
func (tab *setTable) rehashed(n int) *setTable {
	next := newSetTable(n)
	for start := 0; start <= tab.mask; start += 64 {
		for live := tab.liveFrom(start); live != 0; live &= live - 1 {
			from := start + bits.TrailingZeros64(live)
			key := tab.key(from).Load()
			hash, known := knownHash(key)
			if !known {
				hash = tab.hashAt(from, key)
			}
			slot := next.placeFor(hash)
			if !known && !knowsHash(key) {
				next.keepHash(slot, hash)
			}
			next.key(slot).Store(key)
			next.setTag(slot, tagOf(hash))
			next.fill++
		}
	}
	return next
}

// clone returns a copy of a table that nobody is writing.
func (tab *setTable) clone() *setTable {
	next, slots := newSetTable(tab.mask), tab.mask+1
	copy(unsafe.Slice(next.keys, slots), unsafe.Slice(tab.keys, slots))
	copy(unsafe.Slice(next.tags, slots/8), unsafe.Slice(tab.tags, slots/8))
	if hashes := tab.hashes.Load(); hashes != nil {
		next.hashes.Store(&append([]Word(nil), unsafe.Slice(hashes, slots)...)[0])
	}
	next.fill = tab.fill
	return next
}

// size returns the bytes that the slots take.
func (tab *setTable) size() int {
	if tab.hashes.Load() != nil {
		return (tab.mask + 1) * int(2*wordSize+1)
	}
	return (tab.mask + 1) * int(wordSize+1)
}
