package object

import "math/bits"

// The methods in this file are for callers that can neither run Python code nor wait. Each reports
// whether it could do its work.

func (s *Set) seekSimple(key Value) (slot int, hash int64, sure bool) {
	if hash, sure = knownHash(key); !sure {
		if hash, sure = quickKeyHash(key); !sure {
			return -1, 0, false
		} else if tuple, ok := ExactTuple(key); ok {
			slot, sure = s.storage().seekFully(key, hash, tuple.Items())
			return slot, hash, sure
		}
	}
	slot, sure = s.storage().seek(key, hash)
	return slot, hash, sure
}

// ContainsSimple is Contains.
func (s *Set) ContainsSimple(key Value) (found, sure bool) {
	if hash, known := knownHash(key); known {
		slot, sure := s.storage().seek(key, hash)
		return slot >= 0, sure
	}
	slot, _, sure := s.seekSimple(key)
	return slot >= 0, sure
}

// ContainsItems is ContainsSimple for a tuple of the items.
func (s *Set) ContainsItems(items []Value) (found, sure bool) {
	hash, ok := quickHashOfItems(items, 0)
	if !ok {
		return false, false
	}
	slot, sure := s.storage().seekFully(Nil, hash, items)
	return slot >= 0, sure
}

// AddSimple is Add.
func (s *Set) AddSimple(t *Thread, key Value) bool {
	if !t.MayWrite(&s.lock) {
		return false
	}
	if hash, known := knownHash(key); known {
		slot, sure := s.storage().seek(key, hash)
		if slot < 0 && sure {
			s.occupy(^slot, key, hash)
		}
		return sure
	}
	slot, hash, sure := s.seekSimple(key)
	if slot < 0 && sure {
		s.occupy(^slot, key, hash)
	}
	return sure
}

// DiscardSimple is Discard.
func (s *Set) DiscardSimple(t *Thread, key Value) (found, sure bool) {
	if !t.MayWrite(&s.lock) {
		return false, false
	}
	slot, _, sure := s.seekSimple(key)
	if slot >= 0 {
		s.vacate(slot)
	}
	return slot >= 0, sure
}

// HoldOnly makes a set that nobody else sees, and that has never had a second key, what {key} is.
func (s *Set) HoldOnly(t *Thread, key Value) bool {
	hash, ok := quickKeyHash(key)
	if !ok {
		return false
	}
	if tab := s.storage(); tab != noKeys {
		tab.key(firstMarked(uint64(tab.tags.Load()))).Store(Nil)
		tab.tags.Store(0)
		tab.fill = 0
	}
	s.lock, s.length = t.NewLock(), Word{}
	s.occupy(int(hash)&(minSetSlots-1), key, hash)
	return true
}

// UnionSimple returns a plain set or frozenset of the keys of both, or nil.
func (s *Set) UnionSimple(t *Thread, other *Set) *Set {
	if s == other || !s.isStable(t) || !other.isStable(t) {
		return nil
	}
	result := s.emptyLike(t)
	if result.adopt(s.storage(), s.Len()); s.Len() == 0 || other.Len() == 0 {
		result.adopt(other.storage(), other.Len())
		return result
	}
	result.reserve(other.Len())
	return result.changedSimply(other, true)
}

// changedSimply adds or removes the keys of a stable set. It returns s, which nobody else sees, or nil.
func (s *Set) changedSimply(other *Set, adds bool) *Set {
	for key, hash := range other.storage().all {
		switch slot, sure := s.storage().seek(key, hash); {
		case !sure:
			return nil
		case adds && slot < 0:
			s.occupy(^slot, key, hash)
		case !adds && slot >= 0:
			s.vacate(slot)
		}
	}
	return s
}

// addSimpleItems adds leading items, which other threads may be changing, and returns how many.
func (s *Set) addSimpleItems(t *Thread, items []Value) int {
	if len(items) == 0 || !t.MayWrite(&s.lock) {
		return 0
	}
	if first := (*Field)(&items[0]).Load(); s.storage() == noKeys && isPlainStr(first) {
		const sample = 2048 // many may be duplicates
		if s.reserveForStrs(min(len(items), sample)); len(items) > sample {
			done := s.addSimpleItems(t, items[:sample])
			if done < sample {
				return done
			}
			// Among n kinds, a sample repeats about sample²/2n times.
			s.reserveForStrs(min(len(items), sample*sample/(2*(sample-s.Len())+8)))
			return sample + s.addSimpleItems(t, items[sample:])
		}
	} else if s.storage() == noKeys && s.takeTinyInts(items) {
		return len(items)
	}
	for i := range items {
		key := (*Field)(&items[i]).Load()
		if key.IsNil() {
			return i
		}
		if hash, known := knownHash(key); known {
			tab := s.storage()
			slot := int(hash) & tab.mask
			if k := tab.key(slot).Load(); k == key {
				continue
			} else if k.IsNil() && tab.fill == s.Len() && tab != noKeys && !tab.crowdedBy(tab.fill+1) {
				// This is occupy, written out: the calls would cost more than the work.
				tab.key(slot).Store(key)
				tab.setTag(slot, tagOf(hash))
				tab.fill++
				s.adds.Store(s.adds.Load() + 1)
				s.length.Store(tab.fill)
				continue
			}
		}
		if !s.AddSimple(t, key) {
			return i
		}
	}
	return len(items)
}

// takeTinyInts gives an empty set the items, if they are ints so small that each has its own slot
// in the table that adding them one by one would end with. It reports whether it has.
func (s *Set) takeTinyInts(items []Value) bool {
	var present uint64
	for i := range items {
		n := uint((*Field)(&items[i]).Load().Small())
		if n >= 64 {
			return false
		}
		present |= 1 << n
	}
	n, slots := bits.OnesCount64(present), minSetSlots
	for n*5 >= (slots-1)*3 {
		slots *= 4
	}
	if bits.Len64(present) > slots {
		return false
	}
	tab := newSetTable(slots - 1)
	for ; present != 0; present &= present - 1 {
		slot := bits.TrailingZeros64(present)
		tab.key(slot).Store(SmallInt(slot))
		tab.setTag(slot, tagOf(int64(slot)))
	}
	tab.fill = n
	s.adds.Store(s.adds.Load() + n)
	s.install(tab, n)
	return true
}

// reserveForStrs gives a set room for n keys in all. The order of strs is random anyway, so their
// table need not grow by CPython's steps.
func (s *Set) reserveForStrs(n int) {
	if tab := s.storage(); tab == noKeys {
		s.table.Store(newSetTable(n*5/3 + 1))
	} else if tab.crowdedBy(n) {
		s.resize(n*5/3 + 1)
	}
}

// everyIsSimple is everyIs for a set or a list.
func (s *Set) everyIsSimple(t *Thread, iterable Value, wanted bool) (holds, sure bool) {
	if list, ok := ExactList(iterable); ok {
		items := list.LockedItems() // read as Peek reads them
		for i := range items {
			if key := (*Field)(&items[i]).Load(); key.IsNil() {
				return false, false
			} else if slot, _, sure := s.seekSimple(key); !sure || slot >= 0 != wanted {
				return false, sure
			}
		}
		return true, true
	}
	other, ok := AsSet(iterable)
	if !ok {
		return false, false
	}
	source, _ := other.stable(t)
	tab := s.storage()
	for start := 0; start <= source.mask; start += 64 {
		for live := source.liveFrom(start); live != 0; live &= live - 1 {
			from := start + bits.TrailingZeros64(live)
			key := source.key(from).Load()
			hash, known := knownHash(key)
			if !known {
				hash = source.hashAt(from, key)
			}
			if tab.key(int(hash)&tab.mask).Load() == key {
				if !wanted {
					return false, true
				}
			} else if slot, sure := tab.seek(key, hash); !sure || slot >= 0 != wanted {
				return false, sure
			}
		}
	}
	return true, true
}

// addSimpleKeys adds a dict's keys for as long as that needs no Python code, and reports whether it has added all.
func (s *Set) addSimpleKeys(t *Thread, d *Dict) bool {
	if !t.MayRead(&d.Lock) {
		return false
	}
	for pair, next := d.Next(0); !pair.Key.IsNil(); pair, next = d.Next(next) {
		if !s.AddSimple(t, pair.Key) {
			return false
		}
	}
	return true
}
