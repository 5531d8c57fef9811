package object

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

type hashedKey struct {
	key  Value
	hash int64
}

// keysWhere returns a set or frozenset of the keys of s whose presence in filter is as wanted.
func (s *Set) keysWhere(t *Thread, typ *Type, filter *Set, wanted bool) (_ *Set, err error) {
	adds := s.adds.Load()
	tab, _, _ := s.stable(t)
	keys := make([]hashedKey, 0, 16)
	// This is tab.all and the start of filter.has, written out: the calls would cost more than the work.
	for start := 0; start < len(tab.entries); start += 64 {
		for used := tab.usedFrom(start); used != 0; used &= used - 1 {
			e := &tab.entries[start+bits.TrailingZeros64(used)]
			key, hash := e.key.Load(), int64(e.hash.Load())
			if key == removedKey {
				continue
			}
			first := filter.storage().home(hash).key.Load()
			found := first == key
			if min(first.Word(), first.Word()^key.Word()) != 0 { // neither Nil nor key, in one branch
				if found, err = filter.has(t, key, hash); err != nil {
					return nil, err
				}
			}
			// Whether a key is kept is unpredictable, so this takes no branch on it.
			n := len(keys)
			keys = append(keys, hashedKey{key, hash})
			if found == wanted {
				n++
			}
			keys = keys[:n]
		}
	}
	if adds == s.adds.Load() {
		return setOfDistinct(t, typ, keys), nil
	}
	result := NewSetOf(t, typ)
	for i := 0; err == nil && i < len(keys); i++ { // a key that was removed and added again may be here twice
		err = result.addHashed(t, keys[i].key, keys[i].hash)
	}
	return result, err
}

func setOfDistinct(t *Thread, typ *Type, keys []hashedKey) *Set {
	if s := newUnhashedSet(t, typ, keys); s != nil {
		return s
	}
	s := NewSetOf(t, typ)
	if len(keys) > 0 && IsStr(keys[0].key) {
		// The order of strs is random anyway, so their table need not grow by CPython's steps.
		s.reserve(len(keys))
	}
	for _, k := range keys {
		s.occupy(s.storage().unused(k.hash), k.key, k.hash)
	}
	return s
}

// An unhashedSet is a few strs that get a table only once one is needed. Of many results of & and
// -, only the size or truth is. It keeps the strs alive for good, which nobody can observe.
type unhashedSet[Strs any] struct {
	Set
	// strs is an array of *Str that ends with a nil.
	strs Strs //nolint:unused // reached through unhashed
}

// newUnhashedSet returns nil unless keys are a few plain strs.
func newUnhashedSet(t *Thread, typ *Type, keys []hashedKey) (s *Set) {
	for _, k := range keys {
		if !k.key.hasShape(&strType.root) {
			return nil
		}
	}
	switch n := len(keys); {
	case n == 0 || n >= 17:
		return nil
	case n < 9:
		s = &new(unhashedSet[[9]*Str]).Set
	default:
		s = &new(unhashedSet[[17]*Str]).Set
	}
	s.Header, s.lock, s.length, s.fill = staticHeader(&typ.root), t.NewLock(), WordOf(len(keys)), len(keys)
	for i, k := range keys {
		*s.unhashed(i) = (*Str)(k.key.p)
	}
	return s
}

func (s *Set) unhashed(i int) **Str {
	return (**Str)(unsafe.Add(unsafe.Pointer(s), unsafe.Sizeof(*s)+uintptr(i)*wordSize))
}

// storage returns the set's table.
func (s *Set) storage() *setTable {
	tab := (*setTable)(atomic.LoadPointer(&s.table.p))
	if tab == nil {
		tab = s.hashStrs()
	}
	return tab
}

// hashStrs gives an unhashedSet its table. Any reader may, so the first to finish wins.
func (s *Set) hashStrs() *setTable {
	n := 0
	for *s.unhashed(n) != nil {
		n++
	}
	tab := newSetTable(n*5/3 + 1)
	for i := range n {
		key := *s.unhashed(i)
		tab.add(key.Value(), key.Hash())
	}
	s.table.CompareAndSwap(nil, tab)
	return s.table.Load()
}
