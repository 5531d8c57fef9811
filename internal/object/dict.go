package object

// Dict is a dict. Readers take no lock. If comparing keys can run Python code, a
// writer finds the key without the lock, then takes it and checks that the
// answer still holds.
type Dict struct {
	Header
	Lock   Lock
	table  Ref[DictTable]
	length Word
}

// Pair is a key and its value.
type Pair struct {
	Key, Value Value
	Hash       int64
}

// NewDict returns an empty dict.
func NewDict(t *Thread) *Dict { return NewDictSized(t, 0) }

// NewDictSized returns an empty dict with room for n entries.
func NewDictSized(t *Thread, n int) *Dict {
	return newDictWith(t, newDictTable(n), 0)
}

func newDictWith(t *Thread, tab *DictTable, length int) *Dict {
	d := NewWords[Dict]()
	d.Header, d.Lock, d.table, d.length = staticHeader(&dictType.root), t.NewLock(), RefOf(tab), WordOf(length)
	return d
}

// NewSharedDict returns an empty dict that no thread owns, for one that many will write.
func NewSharedDict() *Dict {
	return &Dict{Header: staticHeader(&dictType.root), table: RefOf(noEntries)}
}

// NewDictOf returns an empty instance of cls, which is dict or a subclass.
func NewDictOf(t *Thread, cls *Type) *Dict {
	d := New[Dict](t, cls)
	d.Lock = t.NewLock()
	d.table.Store(noEntries)
	return d
}

// AsDict returns v if it is a dict or an instance of a subclass.
func AsDict(v Value) (*Dict, bool) {
	if v.hasKind(kindDict) {
		return (*Dict)(v.p), true
	}
	return nil, false
}

// ExactDict returns v if its type is dict.
func ExactDict(v Value) (*Dict, bool) {
	if v.hasShape(&dictType.root) {
		return (*Dict)(v.p), true
	}
	return nil, false
}

// Len returns the number of entries.
func (d *Dict) Len() int { return d.length.Load() }

// Table returns the current storage.
func (d *Dict) Table() *DictTable { return d.table.Load() }

// GetStr returns the value of a str key, or Nil. Like the other methods named
// for strs, it runs no Python code, and is meant for namespaces.
func (d *Dict) GetStr(key *Str) Value {
	tab := d.Table()
	if pos := tab.FindStr(key); pos >= 0 {
		return tab.Entry(pos).Value.Load()
	}
	return Nil
}

// SetStr sets the value of a str key.
func (d *Dict) SetStr(t *Thread, key *Str, v Value) {
	t.Acquire(&d.Lock)
	d.setUnshared(key, v)
	t.Release(&d.Lock)
}

// setUnshared is SetStr for a caller that holds the lock or the only reference.
func (d *Dict) setUnshared(key *Str, v Value) {
	tab := d.Table()
	if pos := tab.FindStr(key); pos >= 0 {
		tab.Entry(pos).Value.Store(v)
	} else {
		d.add(key.Value(), v, key.Hash())
	}
}

// DeleteStr removes a str key and returns its value, or Nil.
func (d *Dict) DeleteStr(t *Thread, key *Str) Value {
	t.Acquire(&d.Lock)
	defer t.Release(&d.Lock)
	if pos := d.Table().FindStr(key); pos >= 0 {
		return d.removeAt(pos).Value
	}
	return Nil
}

func (d *Dict) add(key, v Value, hash int64) {
	tab := d.Table()
	if tab.isFull() {
		tab = tab.clone(d.Len(), roomToGrow(d.Len())-d.Len())
		d.table.Store(tab)
	}
	// This is tab.add, written out: the call would cost more than the work.
	pos := tab.Used()
	tab.Entry(pos).publish(key, v, hash)
	storeIndex(tab.freeIndex(hash), int32(pos+1))
	tab.used.Store(pos + 1)
	d.length.Store(d.Len() + 1)
}

// Expect makes room in an empty dict for n entries, within reason, as many may turn out to be duplicates.
func (d *Dict) Expect(t *Thread, n int) {
	const most = 4096
	t.Acquire(&d.Lock)
	if d.Table() == noEntries {
		d.table.Store(newDictTable(min(n, most)))
	}
	t.Release(&d.Lock)
}

func (d *Dict) removeAt(pos int) Pair {
	tab := d.ownIndex()
	pair := tab.Entry(pos).pair()
	tab.remove(pos)
	d.length.Store(d.Len() - 1)
	return pair
}

func (e *DictEntry) pair() Pair { return Pair{e.Key.Load(), e.Value.Load(), int64(e.hash.Load())} }

func hashDictKey(t *Thread, key Value) (int64, error) { return hashKeyAs(t, key, "dict key") }

// Get returns the value of key, or Nil.
func (d *Dict) Get(t *Thread, key Value) (Value, error) {
	tab := d.Table()
	if hash, ok := knownHash(key); ok {
		// Most keys are the very object that the first probe finds.
		if pos := tab.position(uint64(hash)); pos == absent {
			return Nil, nil
		} else if pos >= 0 && tab.Entry(pos).Key.Load() == key {
			if v := tab.Entry(pos).Value.Load(); !v.IsNil() {
				return v, nil
			}
		}
	}
	if pos, _ := tab.seekSimple(key, nil); pos == absent {
		return Nil, nil
	} else if pos >= 0 {
		if v := tab.Entry(pos).Value.Load(); !v.IsNil() {
			return v, nil
		}
	}
	hash, err := hashDictKey(t, key)
	if err != nil {
		return Nil, err
	}
	return d.GetHashed(t, key, hash)
}

// GetHashed is Get for a caller that knows the hash.
func (d *Dict) GetHashed(t *Thread, key Value, hash int64) (Value, error) {
	tab := d.Table()
	if pos := tab.seek(key, hash, nil); pos == absent {
		return Nil, nil
	} else if pos >= 0 {
		if v := tab.Entry(pos).Value.Load(); !v.IsNil() {
			return v, nil
		}
	}
	for {
		tab = d.Table()
		switch pos, err := tab.find(t, key, hash); {
		case err != nil:
			return Nil, err
		case tab != d.Table():
		case pos < 0:
			return Nil, nil
		default:
			if v := tab.Entry(pos).Value.Load(); !v.IsNil() {
				return v, nil
			}
		}
	}
}

// lockAt finds key and returns its position, or -1, with the lock held unless it fails.
func (d *Dict) lockAt(t *Thread, key Value, hash int64) (int, error) {
	t.Acquire(&d.Lock)
	if pos := d.Table().seek(key, hash, nil); pos != unsure {
		return pos, nil
	}
	t.Release(&d.Lock)
	for {
		tab := d.Table()
		used := tab.Used()
		pos, err := tab.find(t, key, hash)
		if err != nil {
			return 0, err
		}
		t.Acquire(&d.Lock)
		if tab == d.Table() && (pos < 0 && used == tab.Used() || pos >= 0 && !tab.Entry(pos).Key.Load().IsNil()) {
			return pos, nil
		}
		t.Release(&d.Lock)
		if err := t.Poll(); err != nil {
			return 0, err
		}
	}
}

// Set sets the value of key.
func (d *Dict) Set(t *Thread, key, v Value) error {
	if d.SetSimple(t, key, v) {
		return nil
	}
	hash, err := hashDictKey(t, key)
	if err != nil {
		return err
	}
	return d.SetHashed(t, key, hash, v)
}

// SetHashed is Set for a caller that knows the hash.
func (d *Dict) SetHashed(t *Thread, key Value, hash int64, v Value) error {
	pos, err := d.lockAt(t, key, hash)
	if err != nil {
		return err
	}
	if pos >= 0 {
		d.Table().Entry(pos).Value.Store(v)
	} else {
		d.add(key, v, hash)
	}
	t.Release(&d.Lock)
	return nil
}

// SetDefault sets the value of key unless it has one, and returns the value that it has.
func (d *Dict) SetDefault(t *Thread, key, v Value) (Value, error) {
	if found := d.SetDefaultSimple(t, key, v); !found.IsNil() {
		return found, nil
	}
	return d.Update(t, key, func(old Value) Value {
		if old.IsNil() {
			return v
		}
		return old
	})
}

// Update atomically replaces the value of key, or Nil, with change's result,
// and returns that. A Nil result leaves the dict as it was. change runs under the lock.
func (d *Dict) Update(t *Thread, key Value, change func(old Value) Value) (v Value, err error) {
	hash, err := hashDictKey(t, key)
	if err != nil {
		return Nil, err
	}
	pos, err := d.lockAt(t, key, hash)
	if err != nil {
		return Nil, err
	}
	if pos < 0 {
		if v = change(Nil); !v.IsNil() {
			d.add(key, v, hash)
		}
	} else {
		place := &d.Table().Entry(pos).Value
		if v = change(place.Load()); !v.IsNil() {
			place.Store(v)
		}
	}
	t.Release(&d.Lock)
	return v, nil
}

// Delete removes key and returns its value, or Nil.
func (d *Dict) Delete(t *Thread, key Value) (v Value, err error) {
	hash, err := hashDictKey(t, key)
	if err != nil {
		return Nil, err
	}
	pos, err := d.lockAt(t, key, hash)
	if err != nil {
		return Nil, err
	}
	if pos >= 0 {
		v = d.removeAt(pos).Value
	}
	t.Release(&d.Lock)
	return v, nil
}

// PopLast removes the newest entry. Its Key is Nil if there is none.
func (d *Dict) PopLast(t *Thread) Pair {
	t.Acquire(&d.Lock)
	defer t.Release(&d.Lock)
	if d.Len() == 0 {
		return Pair{}
	}
	return d.removeAt(d.Table().last())
}

// Clear removes all entries.
func (d *Dict) Clear(t *Thread) {
	t.Acquire(&d.Lock)
	defer t.Release(&d.Lock)
	d.table.Store(noEntries)
	d.length.Store(0)
}

// Next returns the first entry at or after a position, starting from 0, and the
// position to go on from. The Key is Nil at the end.
func (d *Dict) Next(pos int) (Pair, int) { return d.Table().Next(pos) }

// Next is that of a dict.
func (tab *DictTable) Next(pos int) (Pair, int) {
	for pos = max(pos, tab.first.Load()); pos < tab.Used(); pos++ {
		if pair := tab.Entry(pos).pair(); !pair.Key.IsNil() && !pair.Value.IsNil() {
			return pair, pos + 1
		}
	}
	return Pair{}, pos
}

// All iterates over the entries without a lock, as `for key, value := range d.All`.
// It sees once each entry that stays in place, and may or may not see other changes.
func (d *Dict) All(yield func(key, value Value) bool) {
	tab := d.Table()
	for pair, pos := tab.Next(0); !pair.Key.IsNil() && yield(pair.Key, pair.Value); {
		pair, pos = tab.Next(pos)
	}
}

// Pairs returns the entries as they were at one moment.
func (d *Dict) Pairs(t *Thread) []Pair { return d.appendPairs(t, make([]Pair, 0, d.Len())) }

func (d *Dict) appendPairs(t *Thread, pairs []Pair) []Pair {
	t.AcquireToRead(&d.Lock)
	defer t.ReleaseRead(&d.Lock)
	for pair, pos := d.Next(0); !pair.Key.IsNil(); pair, pos = d.Next(pos) {
		pairs = append(pairs, pair)
	}
	return pairs
}

// Copy returns a plain dict with the same entries.
func (d *Dict) Copy(t *Thread) *Dict { return d.copyInto(t, newDictWith(t, nil, 0)) }

// SharedCopy is Copy for a dict that no thread owns, such as a class's namespace.
func (d *Dict) SharedCopy(t *Thread) *Dict { return d.copyInto(t, NewSharedDict()) }

func (d *Dict) copyInto(t *Thread, fresh *Dict) *Dict {
	t.AcquireToRead(&d.Lock)
	defer t.ReleaseRead(&d.Lock)
	fresh.table.Store(d.Table().clone(d.Len(), roomInCopy(d.Len())))
	fresh.length.Store(d.Len())
	return fresh
}

// roomInCopy is what a copy of n entries has, as it is often made in order to add a few.
func roomInCopy(n int) int {
	if n < 32 {
		return min(n, 1)
	}
	return min(n/16, powerOfTwoFor(n)-n)
}
