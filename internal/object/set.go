package object

import "math/bits"

// Set is a set or a frozenset. Readers take no lock. A writer holds the lock, except while it
// compares two keys by a method that may run Python code.
type Set struct {
	Header
	lock   Lock
	table  Ref[setTable] // read it through storage
	length Word
	adds   Word // goes up with each key that is added, from countTag
	finger Word // where the next pop starts looking
}

var setType, frozenSetType Type

// The types whose struct is Set.
var (
	SetType       = declare[Set](&setType, "set", ObjectType, Subclassable|WeakRefable|MatchSelf, kindOther)
	FrozenSetType = declare[Set](&frozenSetType, "frozenset", ObjectType, Subclassable|WeakRefable|MatchSelf, kindOther)
)

func init() {
	for _, typ := range []*Type{SetType, FrozenSetType} {
		typ.Define(Spec{Slots: Slots{Traverse: func(v Value, visit func(Value)) {
			for key := range (*Set)(v.p).storage().all {
				visit(key)
			}
		}}})
	}
}

// NewSet returns an empty set.
func NewSet(t *Thread) *Set { return NewSetOf(t, &setType) }

// NewSetOf returns an empty instance of cls, which is set, frozenset or a subclass.
func NewSetOf(t *Thread, cls *Type) *Set {
	if cls == &setType || cls == &frozenSetType {
		s := NewWords[Set]()
		s.Header, s.lock, s.table, s.adds = staticHeader(&cls.root), t.NewLock(), RefOf(noKeys), WordOf(countTag)
		return s
	}
	s := New[Set](t, cls)
	s.lock = t.NewLock()
	s.table.Store(noKeys)
	return s
}

// NewFrozenSet returns a frozenset of items.
func NewFrozenSet(t *Thread, items []Value) (*Set, error) {
	s := NewSetOf(t, FrozenSetType)
	for _, item := range items {
		if err := s.Add(t, item); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// AsSet returns v if it is a set, a frozenset or an instance of a subclass.
func AsSet(v Value) (*Set, bool) {
	typ := v.Type()
	if typ.layout == setType.layout || typ.layout == frozenSetType.layout {
		return (*Set)(v.p), true
	}
	return nil, false
}

// Frozen reports whether s is a frozenset or an instance of a subclass.
func (s *Set) Frozen() bool { return s.Type().layout == frozenSetType.layout }

// Len returns the number of keys.
func (s *Set) Len() int { return s.length.Load() }

func hashSetKey(t *Thread, key Value) (int64, error) { return hashKeyAs(t, key, "set element") }

// hashSoughtKey is hashSetKey for a key that won't be added: a set stands for its frozenset.
func hashSoughtKey(t *Thread, key Value) (int64, error) {
	hash, err := hashSetKey(t, key)
	if err != nil && ErrorIs(err, TypeError) {
		if s, ok := AsSet(key); ok {
			return s.hashOfKeys(), nil
		}
	}
	return hash, err
}

// Hash returns the hash of a frozenset.
func (s *Set) Hash() int64 {
	tab := s.storage()
	hash := int64(tab.frozenHash.Load())
	if hash == 0 {
		if hash = s.hashOfKeys(); tab != noKeys {
			tab.frozenHash.Store(int(hash))
		}
	}
	return hash
}

// hashOfKeys agrees with collections.abc.Set._hash.
func (s *Set) hashOfKeys() int64 {
	h := 1927868237 * uint64(s.Len()+1)
	for _, hash := range s.storage().all {
		h ^= (uint64(hash) ^ uint64(hash)<<16 ^ 89869747) * 3644798167
	}
	if h = (h^h>>11^h>>25)*69069 + 907133923; int64(h) == -1 {
		return 590923713
	}
	return int64(h)
}

// Contains reports whether key is in s.
func (s *Set) Contains(t *Thread, key Value) (bool, error) {
	if found, sure := s.ContainsSimple(key); sure {
		return found, nil
	}
	hash, err := hashSoughtKey(t, key)
	if err != nil {
		return false, err
	}
	return s.has(t, key, hash)
}

func (s *Set) has(t *Thread, key Value, hash int64) (bool, error) {
	tab := s.storage()
	if slot, sure := tab.seek(key, hash); sure {
		return slot >= 0, nil
	}
	for _, k := range tab.withHash(hash) {
		equal, err := Equal(t, k, key)
		if err == nil && tab != s.storage() {
			return s.hasAfterChange(t, key, hash)
		}
		if equal || err != nil {
			return equal, err
		}
	}
	return false, nil
}

func (s *Set) hasAfterChange(t *Thread, key Value, hash int64) (bool, error) {
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	slot, err := s.locate(t, key, hash)
	return slot >= 0, err
}

// locate returns what seek does. The caller holds the lock, which locate may release for a while.
func (s *Set) locate(t *Thread, key Value, hash int64) (slot int, err error) {
	if slot, sure := s.storage().seek(key, hash); sure {
		return slot, nil
	}
restart:
	tab, adds := s.storage(), s.adds.Load()
	for slot, k := range tab.withHash(hash) {
		if equal, err := EqualUnlocking(t, &s.lock, k, key); err != nil {
			return -1, err
		} else if tab != s.storage() || adds != s.adds.Load() || tab.key(slot).Load() != k {
			goto restart
		} else if equal {
			return slot, nil
		}
	}
	return ^tab.unused(hash), nil
}

// occupy adds a key that the set lacks, given the first unused slot that its hash leads to.
func (s *Set) occupy(slot int, key Value, hash int64) {
	tab, n := s.storage(), s.Len()
	if tab == noKeys {
		tab = newSetTable(0)
		s.table.Store(tab)
	} else if tab.fill != n {
		slot = tab.reusable(hash, slot)
	}
	if !knowsHash(key) {
		tab.keepHash(slot, hash)
	}
	if tab.key(slot).Store(key); tab.setTag(slot, tagOf(hash)) == 0 {
		tab.fill++
	}
	s.adds.Store(s.adds.Load() + 1)
	s.length.Store(n + 1)
	if tab.crowdedBy(tab.fill) {
		s.refit()
	}
}

func (s *Set) vacate(slot int) {
	s.storage().vacate(slot)
	s.length.Store(s.Len() - 1)
}

// refit drops the tombstones and leaves room to grow.
func (s *Set) refit() {
	if n := s.Len(); n > 50_000 {
		s.resize(2 * n)
	} else {
		s.resize(4 * n)
	}
}

func (s *Set) resize(slots int) { s.install(s.storage().rehashed(slots), s.Len()) }

func (s *Set) install(tab *setTable, length int) {
	s.table.Store(tab)
	s.length.Store(length)
}

// insert and remove are for a caller that holds the lock.
func (s *Set) insert(t *Thread, key Value, hash int64) error {
	slot, err := s.locate(t, key, hash)
	if slot < 0 && err == nil {
		s.occupy(^slot, key, hash)
	}
	return err
}

func (s *Set) remove(t *Thread, key Value, hash int64) (bool, error) {
	slot, err := s.locate(t, key, hash)
	if slot >= 0 {
		s.vacate(slot)
	}
	return slot >= 0, err
}

// Add adds key to a set, or to a frozenset that nobody else sees yet.
func (s *Set) Add(t *Thread, key Value) error {
	if s.AddSimple(t, key) {
		return nil
	}
	hash, err := hashSetKey(t, key)
	if err != nil {
		return err
	}
	return s.addHashed(t, key, hash)
}

func (s *Set) addHashed(t *Thread, key Value, hash int64) error {
	t.Acquire(&s.lock)
	err := s.insert(t, key, hash)
	t.Release(&s.lock)
	return err
}

// Discard removes key and reports whether it was there.
func (s *Set) Discard(t *Thread, key Value) (bool, error) {
	if found, sure := s.DiscardSimple(t, key); sure {
		return found, nil
	}
	hash, err := hashSoughtKey(t, key)
	if err != nil {
		return false, err
	}
	return s.discardHashed(t, key, hash)
}

func (s *Set) discardHashed(t *Thread, key Value, hash int64) (bool, error) {
	t.Acquire(&s.lock)
	found, err := s.remove(t, key, hash)
	t.Release(&s.lock)
	return found, err
}

// Pop removes and returns some key, or Nil.
func (s *Set) Pop(t *Thread) Value {
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	if s.Len() == 0 {
		return Nil
	}
	tab := s.storage()
	for i := s.finger.Load(); ; i++ {
		i &= tab.mask
		if key := tab.key(i).Load(); isLive(key) {
			s.vacate(i)
			s.finger.Store(i + 1)
			return key
		}
	}
}

// Clear removes all keys.
func (s *Set) Clear(t *Thread) {
	t.Acquire(&s.lock)
	s.install(noKeys, 0)
	t.Release(&s.lock)
}

// A SetCursor is a place in a set, at first its start. Threads that share one may repeat or miss keys.
type SetCursor struct {
	end     Word // of the slots that have been surveyed, 64 at a time
	pending Word // a bit for each of the last 64 that is still to be looked at
}

// Copy returns a cursor at the same place.
func (c *SetCursor) Copy() SetCursor {
	return SetCursor{WordOf(c.end.Load()), WordOf(c.pending.Load())}
}

// Next returns the key at a cursor, or Nil at the end, and moves past it.
func (s *Set) Next(c *SetCursor) Value {
	tab := s.storage()
	for end, pending := c.end.Load(), uint64(c.pending.Load()); ; {
		if pending == 0 {
			if end > tab.mask {
				return Nil
			}
			pending, end = tab.liveFrom(end), end+64
			c.end.Store(end)
			continue
		}
		i := end - 64 + bits.TrailingZeros64(pending)
		pending &= pending - 1
		if c.pending.Store(int(pending)); uint(i) <= uint(tab.mask) {
			if key := tab.key(i).Load(); isLive(key) {
				return key
			}
		}
	}
}

// Keys returns the keys as they were at one moment.
func (s *Set) Keys(t *Thread) []Value {
	tab, n := s.stable(t)
	keys := MakeValues(n)
	tab.copyKeys(keys)
	return keys
}

func (s *Set) list(t *Thread) *List {
	tab, n := s.stable(t)
	list, items := MakeList(t, n)
	tab.copyKeys(items)
	return list
}

// stable returns a table of s's keys that no other thread will write before t polls or waits for
// a lock, with its length.
func (s *Set) stable(t *Thread) (tab *setTable, length int) {
	if s.isStable(t) {
		return s.storage(), s.Len()
	}
	t.AcquireToRead(&s.lock)
	defer t.ReleaseRead(&s.lock)
	return s.storage().clone(), s.Len()
}

func (s *Set) isStable(t *Thread) bool { return t.MayRead(&s.lock) || s.Frozen() }

// StorageSize returns the bytes that the set's table takes.
func (s *Set) StorageSize() int { return s.storage().size() }
