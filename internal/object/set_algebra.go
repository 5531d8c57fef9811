package object

import "math/bits"

// These operations reuse the hashes that sets and dicts have stored. One that changes a set by
// another is atomic unless comparing their keys runs Python code.

// plainType returns set or frozenset, whichever s derives from.
func (s *Set) plainType() *Type {
	if s.Frozen() {
		return &frozenSetType
	}
	return &setType
}

func (s *Set) emptyLike(t *Thread) *Set { return NewSetOf(t, s.plainType()) }

// Copy returns a plain set or frozenset with the same keys.
func (s *Set) Copy(t *Thread) *Set {
	result := s.emptyLike(t)
	result.adopt(s.stable(t))
	return result
}

// adopt fills a locked set, which has neither keys nor tombstones, from a stable table.
func (s *Set) adopt(source *setTable, length int) {
	if length == 0 {
		return
	}
	tab := s.storage()
	limit := tab.mask
	if tab.crowdedBy(length) {
		limit = 2 * length
	}
	if slots := source.mask + 1; source.fill == length && slots/2 <= limit && limit < slots {
		s.install(source.clone(), length)
	} else {
		s.install(source.rehashed(limit), length)
	}
}

// reserve makes room in a locked set for n more keys.
func (s *Set) reserve(n int) {
	if tab := s.storage(); tab.crowdedBy(tab.fill + n) {
		s.resize(2 * (s.Len() + n))
	}
}

// lockBeside locks s and returns a stable view of other, as stable does.
func (s *Set) lockBeside(t *Thread, other *Set) (tab *setTable, length int) {
	if t.MayWrite(&s.lock) && t.MayRead(&other.lock) || other.Frozen() {
		t.Acquire(&s.lock)
		return other.storage(), other.Len()
	}
	t.AcquireToRead(&other.lock)
	tab, length = other.storage().clone(), other.Len()
	t.ReleaseRead(&other.lock)
	t.Acquire(&s.lock)
	return tab, length
}

// ToSet returns a new set or frozenset of the items of an iterable.
func ToSet(t *Thread, cls *Type, iterable Value) (*Set, error) {
	s := NewSetOf(t, cls)
	if !IsGenerator(iterable) {
		return s, s.Update(t, iterable)
	}
	// The generator cannot see s, and so can run ahead of it.
	room, used := t.Push(1+fewItems), 0
	room[0] = s.Value() // where a memory limit sees it grow
	defer func() { t.Pop(room[:1+used]) }()
	for {
		n, ended, err := Generators.RunAhead(t, iterable, AheadOfNumbers, room[1:])
		if used = max(used, n); err == nil {
			err = s.addItems(t, room[1:][:n])
		}
		if err == nil {
			err = t.Poll()
		}
		if ended || err != nil {
			return s, err
		}
	}
}

// Update adds the items of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if other, ok := AsSet(iterable); ok {
		return s.merge(t, other)
	}
	if list, ok := ExactList(iterable); ok {
		for i := s.addSimpleItems(t, list.LockedItems()); ; i++ { // read as Peek reads them
			if key := list.Get(i); key.IsNil() {
				return nil
			} else if err := s.Add(t, key); err != nil {
				return err
			}
		}
	}
	if tuple, ok := ExactTuple(iterable); ok {
		return s.addItems(t, tuple.Items())
	}
	if text, ok := ExactStr(iterable); ok && text.Len() <= fewItems {
		characters := t.Push(text.Len())
		defer t.Pop(characters)
		text.FillWithChars(characters)
		return s.addItems(t, characters)
	}
	if d, ok := ExactDict(iterable); ok {
		t.Acquire(&s.lock)
		s.reserve(d.Len())
		if t.Release(&s.lock); s.addSimpleKeys(t, d) {
			return nil
		}
	}
	defer t.Pop(t.Hold(s.Value())) // where a memory limit sees it grow
	return EachHashed(t, iterable, func(key Value, hash int64) error { return s.addHashed(t, key, hash) })
}

func (s *Set) merge(t *Thread, other *Set) error {
	if s == other {
		return nil
	}
	source, length := s.lockBeside(t, other)
	defer t.Release(&s.lock)
	if s.storage().fill == 0 || length == 0 {
		s.adopt(source, length)
		return nil
	}
	s.reserve(length)
	return s.changeBy(t, source, true, false)
}

// changeBy goes through the keys of a stable table, and may add those that a locked set lacks, and
// remove those that it has.
func (s *Set) changeBy(t *Thread, source *setTable, add, remove bool) (err error) {
	for start := 0; start <= source.mask; start += 64 {
		for live := source.liveFrom(start); live != 0; live &= live - 1 {
			from := start + bits.TrailingZeros64(live)
			key := source.key(from).Load()
			if !isLive(key) {
				continue // a comparison has removed it
			}
			hash, known := knownHash(key)
			if !known {
				hash = source.hashAt(from, key)
			}
			slot, sure := s.storage().seek(key, hash)
			if !sure {
				if slot, err = s.locate(t, key, hash); err != nil {
					return err
				}
			}
			if slot < 0 && add {
				s.occupy(^slot, key, hash)
			} else if slot >= 0 && remove {
				s.vacate(slot)
			}
		}
	}
	return nil
}

// EachHashed is Each for items that are wanted as keys of a set.
func EachHashed(t *Thread, iterable Value, visit func(key Value, hash int64) error) (err error) {
	if s, ok := AsSet(iterable); ok {
		tab, _ := s.stable(t)
		for key, hash := range tab.all {
			if err = visit(key, hash); err != nil {
				break
			}
		}
	} else if d, ok := ExactDict(iterable); ok {
		for _, pair := range d.Pairs(t) {
			if err = visit(pair.Key, pair.Hash); err != nil {
				break
			}
		}
	} else {
		err = EachAtOnce(t, iterable, func(key Value) error {
			hash, err := hashSetKey(t, key)
			if err != nil {
				return err
			}
			return visit(key, hash)
		})
	}
	if err == Break {
		return nil
	}
	return err
}

// Intersection returns the keys that are also in an iterable.
func (s *Set) Intersection(t *Thread, iterable Value) (*Set, error) {
	if iterable == s.Value() {
		return s.Copy(t), nil
	}
	if other, ok := AsSet(iterable); ok {
		few, many := smallerFirst(s, other)
		return few.keysWhere(t, s.plainType(), many, true)
	}
	result := s.emptyLike(t)
	return result, EachHashed(t, iterable, func(key Value, hash int64) error {
		found, err := s.has(t, key, hash)
		if found {
			if err = result.addHashed(t, key, hash); err == nil && result.Len() >= s.Len() {
				return Break
			}
		}
		return err
	})
}

// IntersectionUpdate keeps only the keys that are in all of the iterables.
func (s *Set) IntersectionUpdate(t *Thread, iterables ...Value) (err error) {
	t.Acquire(&s.lock)
	tab, adds, length := s.storage(), s.adds.Load(), s.Len()
	t.Release(&s.lock)
	kept := s
	for _, iterable := range iterables {
		if kept, err = kept.Intersection(t, iterable); err != nil {
			return err
		}
	}
	if kept == s {
		return nil
	}
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	if tab == s.storage() && adds == s.adds.Load() && length == s.Len() {
		s.install(kept.storage(), kept.Len())
		return nil
	}
	return s.retain(t, kept)
}

// retain removes from a locked set the keys that kept lacks. Unlike installing kept's table, it
// does not bring back keys that another thread has removed.
func (s *Set) retain(t *Thread, kept *Set) error {
	tab := s.storage().clone()
	t.Release(&s.lock)
	defer t.Acquire(&s.lock)
	for key, hash := range tab.all {
		found, err := kept.has(t, key, hash)
		if !found && err == nil {
			_, err = s.discardHashed(t, key, hash)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Difference returns the keys that are not in an iterable.
func (s *Set) Difference(t *Thread, iterable Value) (*Set, error) {
	if other, ok := AsSet(iterable); ok && s.Len()/4 <= other.Len() {
		return s.keysWhere(t, s.plainType(), other, false)
	}
	result := s.Copy(t)
	return result, result.DifferenceUpdate(t, iterable)
}

// DifferenceUpdate removes the items of an iterable.
func (s *Set) DifferenceUpdate(t *Thread, iterable Value) (err error) {
	if other, ok := AsSet(iterable); ok {
		err = s.subtract(t, other)
	} else {
		err = EachHashed(t, iterable, func(key Value, hash int64) error {
			_, err := s.discardHashed(t, key, hash)
			return err
		})
	}
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	s.shedTombstones()
	return err
}

func (s *Set) shedTombstones() {
	if tab := s.storage(); tab.fill-s.Len() > tab.mask/4 {
		s.refit()
	}
}

func (s *Set) subtract(t *Thread, other *Set) (err error) {
	if s == other {
		s.Clear(t)
		return nil
	}
	if other.Len()/8 > s.Len() {
		if other, err = s.Intersection(t, other.Value()); err != nil {
			return err
		}
	}
	source, _ := s.lockBeside(t, other)
	defer t.Release(&s.lock)
	return s.changeBy(t, source, false, true)
}

// SymmetricDifference returns the keys that are in either s or an iterable, and not in both.
func (s *Set) SymmetricDifference(t *Thread, iterable Value) (*Set, error) {
	result := s.emptyLike(t)
	if err := result.Update(t, iterable); err != nil {
		return nil, err
	}
	return result, result.SymmetricDifferenceUpdate(t, s.Value())
}

// SymmetricDifferenceUpdate removes the items of an iterable that s has, and adds the others.
func (s *Set) SymmetricDifferenceUpdate(t *Thread, iterable Value) error {
	if iterable.Is(DictType) {
		return EachHashed(t, iterable, func(key Value, hash int64) error {
			t.Acquire(&s.lock)
			defer t.Release(&s.lock)
			return s.toggle(t, key, hash)
		})
	}
	other, err := toSet(t, iterable)
	if err != nil {
		return err
	} else if s == other {
		s.Clear(t)
		return nil
	}
	source, _ := s.lockBeside(t, other)
	defer t.Release(&s.lock)
	return s.changeBy(t, source, true, true)
}

func (s *Set) toggle(t *Thread, key Value, hash int64) error {
	slot, err := s.locate(t, key, hash)
	if slot >= 0 {
		s.vacate(slot)
	} else if err == nil {
		s.occupy(^slot, key, hash)
	}
	return err
}

func toSet(t *Thread, iterable Value) (*Set, error) {
	if s, ok := AsSet(iterable); ok {
		return s, nil
	}
	return ToSet(t, &setType, iterable)
}

// everyIs reports whether the presence in s of every item of an iterable is as wanted.
func (s *Set) everyIs(t *Thread, iterable Value, wanted bool) (bool, error) {
	if holds, sure := s.everyIsSimple(t, iterable, wanted); sure {
		return holds, nil
	}
	holds := true
	err := EachHashed(t, iterable, func(key Value, hash int64) error {
		found, err := s.has(t, key, hash)
		if holds = found == wanted; !holds && err == nil {
			return Break
		}
		return err
	})
	return holds, err
}

// IsDisjoint reports whether s has no item of an iterable.
func (s *Set) IsDisjoint(t *Thread, iterable Value) (bool, error) {
	if other, ok := AsSet(iterable); ok && other.Len() > s.Len() {
		return other.everyIs(t, s.Value(), false)
	}
	return s.everyIs(t, iterable, false)
}

// IsSuperset reports whether s has every item of an iterable.
func (s *Set) IsSuperset(t *Thread, iterable Value) (bool, error) {
	if other, ok := AsSet(iterable); ok && other.Len() > s.Len() {
		return false, nil
	}
	return s.everyIs(t, iterable, true)
}

// IsSubset reports whether an iterable has every key of s.
func (s *Set) IsSubset(t *Thread, iterable Value) (bool, error) {
	if other, ok := AsSet(iterable); ok {
		return other.IsSuperset(t, s.Value())
	}
	common, err := s.Intersection(t, iterable)
	return err == nil && common.Len() == s.Len(), err
}

// CommonKeys returns the set of the keys of d that other has too.
func (d *Dict) CommonKeys(t *Thread, other *Dict) (*Set, error) {
	result, keys, n := NewSet(t), DictKeys.Snapshot(t, d), 0
	for _, key := range keys {
		if v, err := other.Get(t, key); err != nil {
			return nil, err
		} else if !v.IsNil() {
			keys[n] = key
			n++
		}
	}
	return result, result.addItems(t, keys[:n])
}

func (s *Set) addItems(t *Thread, items []Value) error {
	for _, key := range items[s.addSimpleItems(t, items):] {
		if err := s.Add(t, key); err != nil {
			return err
		}
	}
	return nil
}
