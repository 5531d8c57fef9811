package object

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// keysWhere returns a set or frozenset of the keys of s whose presence in filter is as wanted.
func (s *Set) keysWhere(t *Thread, typ *Type, filter *Set, wanted bool) (*Set, error) {
	tab, _ := s.stable(t)
	if result := tab.keysWhere(t, typ, filter.storage(), wanted); result != nil {
		return result, nil
	}
	return tab.keysWhereSlowly(t, typ, filter, wanted)
}

// IntersectionSimple is Intersection for a caller that can neither run Python code nor wait. It may return nil.
func (s *Set) IntersectionSimple(t *Thread, other *Set) *Set {
	if few, many := smallerFirst(s, other); s != other && few.isStable(t) {
		return few.storage().keysWhere(t, s.plainType(), many.storage(), true)
	}
	return nil
}

// DifferenceSimple is IntersectionSimple for Difference.
func (s *Set) DifferenceSimple(t *Thread, other *Set) *Set {
	if s.Len()/4 <= other.Len() && s.isStable(t) {
		return s.storage().keysWhere(t, s.plainType(), other.storage(), false)
	} else if !s.isStable(t) || !other.isStable(t) {
		return nil
	}
	result := s.emptyLike(t)
	result.adopt(s.storage(), s.Len())
	if result = result.changedSimply(other, false); result != nil {
		result.shedTombstones()
	}
	return result
}

// CountCommonSimple returns the length of what IntersectionSimple would, and whether it could tell.
func (s *Set) CountCommonSimple(t *Thread, other *Set) (n int, sure bool) {
	few, many := smallerFirst(s, other)
	if !few.isStable(t) {
		return 0, false
	}
	tab, filter := few.storage(), many.storage()
	for start := 0; start <= tab.mask; start += 64 {
		present, sure := tab.presentIn(filter, start, tab.liveFrom(start))
		if n += bits.OnesCount64(present); !sure {
			return 0, false
		}
	}
	return n, true
}

// quicklyEquals is quickEqual for frozensets. It takes only small ones of strs and ints.
func (s *Set) quicklyEquals(other *Set) (equal, sure bool) {
	if s.Len() != other.Len() || s.Len() > 2*quickNestedSize {
		return false, s.Len() != other.Len()
	}
	tab, filter := s.storage(), other.storage()
	if tab.hashes.Load() != nil {
		return false, false
	}
	for start := 0; start <= tab.mask; start += 64 {
		live := tab.liveFrom(start)
		if present, sure := tab.presentIn(filter, start, live); present != live {
			return false, sure
		}
	}
	return true, true
}

// smallerFirst puts first the set whose keys an intersection takes.
func smallerFirst(s, other *Set) (few, many *Set) {
	if other.Len() > s.Len() {
		return s, other
	}
	return other, s
}

// keysWhere is the set's for a stable table. It returns nil where Python code might run.
func (tab *setTable) keysWhere(t *Thread, typ *Type, filter *setTable, wanted bool) *Set {
	var few [4]uint64
	kept, n := few[:0], 0
	for start := 0; start <= tab.mask; start += 64 {
		live := tab.liveFrom(start)
		present, sure := tab.presentIn(filter, start, live)
		if !sure {
			return nil
		} else if !wanted {
			present ^= live
		}
		kept, n = append(kept, present), n+bits.OnesCount64(present)
	}
	return tab.subset(t, typ, kept, n, wanted || n > minSetSlots/2)
}

// presentIn returns those bits of live, which stand for the slots from start, whose keys other has.
// It is not sure where Python code might run.
func (tab *setTable) presentIn(other *setTable, start int, live uint64) (present uint64, sure bool) {
	present, doubtful := other.glance(tab.key(start), live)
	for ; doubtful != 0; doubtful &= doubtful - 1 {
		from := start + bits.TrailingZeros64(doubtful)
		key := tab.key(from).Load()
		if slot, sure := other.seekFully(key, tab.hashAt(from, key), nil); !sure {
			return 0, false
		} else if slot >= 0 {
			present |= doubtful & -doubtful
		}
	}
	return present, true
}

// glance is the start of seek for the keys that live marks. It returns those that tab has, and those that
// it could not settle. Whether it has a key is unpredictable, so it takes no branch on that.
func (tab *setTable) glance(keys *Field, live uint64) (present, doubtful uint64) {
	for ; live != 0; live &= live - 1 {
		key := fieldAt(unsafe.Pointer(keys), bits.TrailingZeros64(live)).Load()
		hash := int64(key.Small())
		if key.hasShape(&strType.root) {
			hash = int64((*Str)(key.p).hash.Load()) // it has been hashed
		} else if !isOwnHash(key) {
			doubtful |= live & -live
			continue
		}
		home := int(hash) & tab.mask
		k := tab.key(firstStop(home, tab.mask, tab.quickTagsFrom(home), tagOf(hash))).Load().Word()
		bit := live & -live
		if min(k, k^key.Word()) != 0 { // neither Nil nor key, in one branch
			doubtful |= bit
			continue
		}
		if k == 0 {
			bit = 0
		}
		present |= bit
	}
	return present, doubtful
}

func (tab *setTable) keysWhereSlowly(t *Thread, typ *Type, filter *Set, wanted bool) (*Set, error) {
	result := NewSetOf(t, typ)
	for key, hash := range tab.all {
		found, err := filter.has(t, key, hash)
		if found == wanted && err == nil {
			err = result.addHashed(t, key, hash)
		}
		if err != nil {
			return nil, err
		}
	}
	return result, nil
}

// subset returns a set of n keys of a stable table. kept has a bit for each slot. If mayWait is set, it may be unhashed.
func (tab *setTable) subset(t *Thread, typ *Type, kept []uint64, n int, mayWait bool) *Set {
	if n == 0 {
		return NewSetOf(t, typ)
	} else if mayWait && n <= mostUnhashed && tab.hashes.Load() == nil {
		return tab.unhashedSubset(t, typ, kept, n)
	}
	s := NewSetOf(t, typ)
	for i, live := range kept {
		for ; live != 0; live &= live - 1 {
			slot := 64*i + bits.TrailingZeros64(live)
			key := tab.key(slot).Load()
			s.addDistinct(key, tab.hashAt(slot, key), n)
		}
	}
	return s
}

// addDistinct adds one of the n distinct keys of a set that nobody else sees.
func (s *Set) addDistinct(key Value, hash int64, n int) {
	if s.Len() == 0 && IsStr(key) {
		s.reserveForStrs(n)
	}
	s.occupy(s.table.Load().placeFor(hash), key, hash)
}

// An unhashed set is plain strs and immediate ints that get a table only once one is needed.
// Of many results of & and -, only the size or truth is. The keys follow it, and end with a Nil.
// It keeps them alive for good, which nobody can observe.
const mostUnhashed = 4096

func (tab *setTable) unhashedSubset(t *Thread, typ *Type, kept []uint64, n int) (s *Set) {
	s = (*Set)(allocWords(int(unsafe.Sizeof(*s)/wordSize) + n + 1))
	s.Header, s.lock, s.length, s.adds = staticHeader(&typ.root), t.NewLock(), WordOf(n), WordOf(countTag)
	n = 0
	for i, live := range kept {
		for ; live != 0; live, n = live&(live-1), n+1 {
			*s.unhashed(n) = tab.key(64*i + bits.TrailingZeros64(live)).Load()
		}
	}
	return s
}

func (s *Set) unhashed(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(s), unsafe.Sizeof(*s)+uintptr(i)*wordSize))
}

// storage returns the set's table.
func (s *Set) storage() *setTable {
	tab := (*setTable)(atomic.LoadPointer(&s.table.p))
	if tab == nil {
		tab = s.hashKeys()
	}
	return tab
}

// hashKeys gives an unhashed set its table. Any reader may, so the first to finish wins.
func (s *Set) hashKeys() *setTable {
	n := 0
	for !s.unhashed(n).IsNil() {
		n++
	}
	twin := NewWords[Set]()
	twin.table = RefOf(noKeys)
	for i := range n {
		key := *s.unhashed(i)
		hash, _ := QuickHash(key)
		twin.addDistinct(key, hash, n)
	}
	s.table.CompareAndSwap(nil, twin.table.Load())
	return s.table.Load()
}
