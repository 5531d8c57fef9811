package object

import (
	"math/bits"

	"github.com/gorgon-py/gorgon/internal/arith"
)

// Set is a set or a frozenset. Readers take no lock. A writer holds the lock, except while it
// compares two keys by a method that may run Python code.
type Set struct {
	Header
	lock   Lock
	table  Ref[setTable] // read it through storage
	length Word
	fill   int  // keys and tombstones
	adds   Word // how many keys have ever been added
	memo   Word // a frozenset's hash, or 0; where a set's next pop starts looking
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
		return &Set{Header: staticHeader(&cls.root), lock: t.NewLock(), table: RefOf(noKeys)}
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

// hashKeyAs is HashKey with a shorter way for the commonest keys.
func hashKeyAs(t *Thread, key Value, role string) (int64, error) {
	if key.IsSmall() {
		return arith.HashInt(int64(key.Small())), nil
	} else if key.hasShape(&strType.root) {
		return (*Str)(key.p).Hash(), nil
	}
	return HashKey(t, key, role)
}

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
	hash := int64(s.memo.Load())
	if hash == 0 {
		hash = s.hashOfKeys()
		s.memo.Store(int(hash))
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
	hash, err := hashSoughtKey(t, key)
	if err != nil {
		return false, err
	}
	return s.has(t, key, hash)
}

func (s *Set) has(t *Thread, key Value, hash int64) (bool, error) {
	tab := s.storage()
	if k := tab.home(hash).key.Load(); k == key || k.IsNil() {
		return k == key, nil
	}
	for p := probeFor(hash); ; p = p.next() {
		run := tab.run(p)
		for i := range run {
			switch k := run[i].key.Load(); {
			case k == key:
				return true, nil
			case k.IsNil():
				return false, nil
			case int64(run[i].hash.Load()) == hash && k != removedKey:
				equal, err := equalKeys(t, k, key)
				if err == nil && tab != s.storage() {
					return s.hasAfterChange(t, key, hash)
				}
				if equal || err != nil {
					return equal, err
				}
			}
		}
	}
}

func (s *Set) hasAfterChange(t *Thread, key Value, hash int64) (bool, error) {
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	_, found, err := s.locate(t, key, hash)
	return found, err
}

// locate returns key's entry, or else the free one where it belongs. The caller holds the lock,
// which locate may release for a while.
func (s *Set) locate(t *Thread, key Value, hash int64) (e *setEntry, found bool, err error) {
restart:
	tab := s.storage()
	var free *setEntry
	for p := probeFor(hash); ; p = p.next() {
		run := tab.run(p)
		for i := range run {
			e = &run[i]
			switch k := e.key.Load(); {
			case k == key:
				return e, true, nil
			case k.IsNil() && free != nil:
				return free, false, nil
			case k.IsNil():
				return e, false, nil
			case k == removedKey:
				free = e
			case int64(e.hash.Load()) == hash:
				adds := s.adds.Load()
				if found, err = EqualUnlocking(t, &s.lock, k, key); err != nil {
					return nil, false, err
				} else if tab != s.storage() || adds != s.adds.Load() || e.key.Load() != k {
					goto restart
				} else if found {
					return e, true, nil
				}
			}
		}
	}
}

// occupy puts a key in the free entry that locate returned.
func (s *Set) occupy(e *setEntry, key Value, hash int64) {
	tab := s.storage()
	if tab == noKeys {
		tab = newSetTable(0)
		e = tab.unused(hash)
		s.table.Store(tab)
	}
	if e.key.Load().IsNil() {
		s.fill++
	}
	tab.put(e, key, hash)
	s.adds.Store(s.adds.Load() + 1)
	s.length.Store(s.Len() + 1)
	if tab.crowdedBy(s.fill) {
		s.refit()
	}
}

func (s *Set) vacate(e *setEntry) {
	e.key.Store(removedKey)
	s.storage().flipLive(e)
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

func (s *Set) resize(slots int) { s.install(s.storage().rehashed(slots), s.Len(), s.Len()) }

func (s *Set) install(tab *setTable, length, fill int) {
	s.table.Store(tab)
	s.length.Store(length)
	s.fill = fill
}

// insert and remove are for a caller that holds the lock.
func (s *Set) insert(t *Thread, key Value, hash int64) error {
	e, found, err := s.locate(t, key, hash)
	if !found && err == nil {
		s.occupy(e, key, hash)
	}
	return err
}

func (s *Set) remove(t *Thread, key Value, hash int64) (bool, error) {
	e, found, err := s.locate(t, key, hash)
	if found {
		s.vacate(e)
	}
	return found, err
}

// Add adds key to a set, or to a frozenset that nobody else sees yet.
func (s *Set) Add(t *Thread, key Value) error {
	hash, err := hashSetKey(t, key)
	if err != nil {
		return err
	}
	return s.addHashed(t, key, hash)
}

func (s *Set) addHashed(t *Thread, key Value, hash int64) error {
	t.Acquire(&s.lock)
	var err error
	if e := s.storage().home(hash); e.key.Load().IsNil() {
		s.occupy(e, key, hash)
	} else if e.key.Load() != key {
		err = s.insert(t, key, hash)
	}
	t.Release(&s.lock)
	return err
}

// Discard removes key and reports whether it was there.
func (s *Set) Discard(t *Thread, key Value) (bool, error) {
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
	entries := s.storage().entries
	for i := s.memo.Load(); ; i++ {
		i &= len(entries) - 1
		if key := entries[i].key.Load(); isLive(key) {
			s.vacate(&entries[i])
			s.memo.Store(i + 1)
			return key
		}
	}
}

// Clear removes all keys.
func (s *Set) Clear(t *Thread) {
	t.Acquire(&s.lock)
	s.install(noKeys, 0, 0)
	t.Release(&s.lock)
}

// A SetCursor is a place in a set, at first its start. Threads that share one may repeat or miss keys.
type SetCursor struct {
	end     Word // of the entries that have been surveyed, 64 at a time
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
			if end >= len(tab.entries) {
				return Nil
			}
			pending, end = tab.usedFrom(end), end+64
			c.end.Store(end)
			continue
		}
		i := end - 64 + bits.TrailingZeros64(pending)
		pending &= pending - 1
		if c.pending.Store(int(pending)); uint(i) < uint(len(tab.entries)) {
			if key := tab.entries[i].key.Load(); isLive(key) {
				return key
			}
		}
	}
}

// Keys returns the keys as they were at one moment.
func (s *Set) Keys(t *Thread) []Value {
	tab, n, _ := s.stable(t)
	keys := make([]Value, n)
	tab.fill(keys)
	return keys
}

// stable returns a table of s's keys that no other thread will write before t polls or waits for
// a lock, with its length and fill.
func (s *Set) stable(t *Thread) (tab *setTable, length, fill int) {
	if t.Owns(&s.lock) || s.Frozen() {
		return s.storage(), s.Len(), s.fill
	}
	t.Acquire(&s.lock)
	defer t.Release(&s.lock)
	return s.storage().clone(), s.Len(), s.fill
}

// StorageSize returns the bytes that the set's table takes.
func (s *Set) StorageSize() int { return len(s.storage().entries) * 2 * int(wordSize) }
