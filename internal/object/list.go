package object

import (
	"math"
	"slices"
	"unsafe"
)

// List is a list. Readers take no lock: they load the store, its length, then
// an item. An item that reads as Nil has just been removed or moved to a larger
// store, and the reader looks again. Writers hold Lock.
type List struct {
	Header
	Lock  Lock
	store Ref[listStore]
}

// listStore is followed by its items, in the same allocation.
type listStore struct{ length, capacity count }

const (
	listWords  = int(unsafe.Sizeof(List{}) / wordSize)
	storeWords = int(unsafe.Sizeof(listStore{}) / wordSize)
	// A list of up to maxInlineItems shares its first store's allocation.
	maxInlineItems = 11
)

// noItems is the store of lists that have none of their own. It is never written.
var noItems = &listStore{count{countTag}, count{countTag}}

func initStore(p unsafe.Pointer, length, capacity int) *listStore {
	s := (*listStore)(p)
	*s = listStore{count{uint64(length) | countTag}, count{uint64(capacity) | countTag}}
	return s
}

func newStore(length, capacity int) *listStore {
	if capacity == 0 {
		return noItems
	}
	if capacity <= 62 {
		if capacity += capacity & 1; capacity > 30 { // up to there, every even number of words is a size class
			capacity |= 2
		}
		return initStore(allocWords(storeWords+capacity), length, capacity)
	}
	// Growing a slice reveals how much the allocation's size class really holds.
	words := slices.Grow([]Value(nil), storeWords+capacity)
	return initStore(unsafe.Pointer(unsafe.SliceData(words)), length, min(cap(words)-storeWords, MaxItems))
}

func (s *listStore) field(i int) *Field { return fieldAt(unsafe.Pointer(s), storeWords+i) }

func (s *listStore) items(n int) []Value {
	if n == 0 {
		return nil
	}
	return valuesAt(unsafe.Pointer(s.field(0)), n)
}

// MakeList returns a list of n Nils, and its items for the caller to fill before
// anybody else sees it.
func MakeList(t *Thread, n int) (*List, []Value) { return makeList(t, n, n) }

// NewListSized returns an empty list with room for n items.
func NewListSized(t *Thread, n int) *List {
	l, _ := makeList(t, 0, n)
	return l
}

func makeList(t *Thread, n, capacity int) (l *List, items []Value) {
	var s *listStore
	if capacity <= maxInlineItems {
		capacity = max(capacity|1, 3) // fills the size class
		p := allocWords(listWords + storeWords + capacity)
		l, s = (*List)(p), initStore(unsafe.Add(p, listWords*int(wordSize)), n, capacity)
	} else {
		l, s = NewWords[List](), newStore(n, capacity)
	}
	l.Header, l.Lock, l.store = staticHeader(&listType.root), t.NewLock(), RefOf(s)
	return l, s.items(n)
}

// NewList returns a list holding a copy of items.
func NewList(t *Thread, items ...Value) *List {
	l, room := MakeList(t, len(items))
	fill(room, items)
	return l
}

// NewListOf returns an empty instance of cls, which is list or a subclass.
func NewListOf(t *Thread, cls *Type) *List {
	l := New[List](t, cls)
	l.Lock = t.NewLock()
	l.store.Store(noItems)
	return l
}

// AsList returns v if it is a list or an instance of a subclass.
func AsList(v Value) (*List, bool) {
	if v.hasKind(kindList) {
		return (*List)(v.p), true
	}
	return nil, false
}

// ExactList returns v if its type is list.
func ExactList(v Value) (*List, bool) {
	if v.hasShape(&listType.root) {
		return (*List)(v.p), true
	}
	return nil, false
}

// Len returns the number of items.
func (l *List) Len() int { return l.store.Load().length.load() }

// Peek is Get, but may also return Nil while another thread is changing the list.
func (l *List) Peek(i int) Value {
	if s := l.store.Load(); uint(i) < uint(s.length.load()) {
		return fieldAt(unsafe.Pointer(s), storeWords+i).Load()
	}
	return Nil
}

// Get returns the item with index i, or Nil if there is none.
func (l *List) Get(i int) Value {
	for {
		s := l.store.Load()
		if uint(i) >= uint(s.length.load()) {
			return Nil
		}
		if v := s.field(i).Load(); !v.IsNil() {
			return v
		}
	}
}

// At is Get for an index that may count from the end.
func (l *List) At(i int) Value {
	if i >= 0 {
		return l.Get(i)
	}
	for {
		n := l.Len()
		if v := l.Peek(n + i); n+i < 0 || !v.IsNil() && n == l.Len() {
			return v
		}
	}
}

// Set stores the item with index i, which may count from the end, and reports whether there is one.
func (l *List) Set(t *Thread, i int, v Value) bool {
	t.Acquire(&l.Lock)
	s := l.store.Load()
	n := s.length.load()
	if i < 0 {
		i += n
	}
	ok := uint(i) < uint(n)
	if ok {
		s.field(i).Store(v)
	}
	t.Release(&l.Lock)
	return ok
}

// Append adds an item.
func (l *List) Append(t *Thread, v Value) {
	t.Acquire(&l.Lock)
	if !l.LockedAppendInRoom(v) {
		l.LockedAppend(v)
	}
	t.Release(&l.Lock)
}

// LockedAppend is Append for a caller that holds Lock.
func (l *List) LockedAppend(v Value) {
	for !l.LockedAppendInRoom(v) {
		l.reserve(l.Len() + 1)
	}
}

// Insert is list.insert.
func (l *List) Insert(t *Thread, i int, v Value) {
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	if i < 0 {
		i = max(i+l.Len(), 0)
	}
	i = min(i, l.Len())
	l.LockedSplice(i, i, []Value{v})
}

// Pop removes and returns the item with index i, which may count from the end, or returns Nil.
func (l *List) Pop(t *Thread, i int) Value {
	t.Acquire(&l.Lock)
	v := l.LockedPop(i)
	t.Release(&l.Lock)
	return v
}

// LockedPop is Pop for a caller that holds Lock.
func (l *List) LockedPop(i int) (v Value) {
	s := l.store.Load()
	n := s.length.load()
	if i < 0 {
		i += n
	}
	if uint(i) < uint(n) {
		if v = s.field(i).Load(); i == n-1 && !s.tooRoomyFor(i) {
			s.length.store(i)
			s.field(i).Store(Nil)
		} else {
			l.LockedSplice(i, i+1, nil)
		}
	}
	return v
}

func (s *listStore) tooRoomyFor(n int) bool { return s.capacity.load() > max(64, 4*n) }

// Capacity returns how many items fit before the list must grow.
func (l *List) Capacity() int { return l.store.Load().capacity.load() }

// LockedSet stores an item. The caller holds Lock.
func (l *List) LockedSet(i int, v Value) { (*Field)(&l.LockedItems()[i]).Store(v) }

// LockedSwap exchanges two items. The caller holds Lock.
func (l *List) LockedSwap(i, j int) {
	items := l.LockedItems()
	a, b := items[i], items[j]
	(*Field)(&items[i]).Store(b)
	(*Field)(&items[j]).Store(a)
}

// LockedReverse reverses the items. The caller holds Lock.
func (l *List) LockedReverse() {
	items := l.LockedItems()
	for i, j := 0, len(items)-1; i < j; i, j = i+1, j-1 {
		a, b := items[i], items[j]
		(*Field)(&items[i]).Store(b)
		(*Field)(&items[j]).Store(a)
	}
}

// LockedReplace gives the list a copy of items, all at once even for readers that take no lock.
// With no items, it has no capacity either. The caller holds Lock.
func (l *List) LockedReplace(items []Value) { l.publish(items, len(items)) }

// Snapshot returns a copy of the items as they were at one moment.
func (l *List) Snapshot(t *Thread) []Value {
	t.AcquireToRead(&l.Lock)
	defer t.ReleaseRead(&l.Lock)
	items := MakeValues(l.Len())
	copy(items, l.LockedItems())
	return items
}

// Tuple returns the items as they were at one moment.
func (l *List) Tuple(t *Thread) *Tuple {
	t.AcquireToRead(&l.Lock)
	defer t.ReleaseRead(&l.Lock)
	return NewTuple(l.LockedItems()...)
}

// LockedItems returns the items, to be read only, and only while holding Lock.
func (l *List) LockedItems() []Value {
	s := l.store.Load()
	return s.items(s.length.load())
}

// LockedSplice replaces the items from start to stop with others, which must not
// be the list's own memory. The caller holds Lock.
func (l *List) LockedSplice(start, stop int, others []Value) {
	s := l.store.Load()
	old := s.length.load()
	n := old - (stop - start) + len(others)
	if n == 0 && old == 0 {
		return
	}
	if n > s.capacity.load() {
		s = l.reserve(n)
	}
	items := s.items(max(n, old))
	if n != old && stop != old {
		copyFields(items[start+len(others):], items[stop:old])
	}
	copyFields(items[start:], others)
	s.length.store(n)
	if n < old {
		clearFields(items[n:])
		if s.tooRoomyFor(n) {
			l.moveTo(2 * n)
		}
	}
}

func (l *List) reserve(n int) *listStore {
	if n > MaxItems {
		panic(NoMemory())
	}
	old := l.Len()
	if old < 2048 {
		return l.moveTo(max(min(n+1, MaxItems), 2*old+4)) // [*items, x] extends and then appends
	}
	return l.moveTo(max(n, old+old/2))
}

func (l *List) moveTo(capacity int) *listStore { return l.publish(l.LockedItems(), capacity) }

func (l *List) publish(items []Value, capacity int) *listStore {
	old, s := l.LockedItems(), newStore(len(items), capacity)
	copy(s.items(len(items)), items)
	l.store.Store(s)
	if len(old) <= maxInlineItems {
		clearFields(old) // they may live as long as the list
	}
	return s
}

// Extend appends the items of an iterable.
func (l *List) Extend(t *Thread, iterable Value) error {
	if other, ok := ExactList(iterable); ok && other != l {
		t.AcquireWithSource(&l.Lock, &other.Lock)
		defer t.ReleaseWithSource(&l.Lock, &other.Lock)
		l.LockedSplice(l.Len(), l.Len(), other.LockedItems())
		return nil
	}
	if items, ok := Snapshot(t, iterable); ok {
		l.appendAll(t, items)
		return nil
	} else if iterable == l.Value() {
		l.appendAll(t, l.Snapshot(t))
		return nil
	}
	return l.extendByIterating(t, iterable)
}

func (l *List) appendAll(t *Thread, items []Value) {
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	l.LockedSplice(l.Len(), l.Len(), items)
}

func (l *List) extendByIterating(t *Thread, iterable Value) error {
	const maxTrustedHint = 1 << 20
	held := t.Push(2)
	defer t.Pop(held)
	held[0] = l.Value()
	it, err := Iter(t, iterable)
	if held[1] = it; err != nil {
		return err
	}
	if r, ok := Cast[RangeIterator](it, RangeIteratorType); ok && iterable.Is(RangeType) {
		return l.extendByRange(t, r)
	}
	hint, err := LengthHint(t, iterable, 0)
	if err != nil {
		return err
	} else if hint > MaxItems && hint <= math.MaxInt-l.Len() { // a hint that overflows is ignored
		return NoMemory()
	}
	t.Acquire(&l.Lock)
	if hint = min(hint, maxTrustedHint); l.Len() == 0 && hint > l.Capacity() {
		l.moveTo(hint)
	}
	t.Release(&l.Lock)
	for {
		item, err := Next(t, it)
		if err != nil || item.IsNil() {
			return err
		}
		l.Append(t, item)
		if err := t.Poll(); err != nil {
			return err
		}
	}
}

func (l *List) extendByRange(t *Thread, r *RangeIterator) error {
	t.Acquire(&l.Lock)
	defer t.Release(&l.Lock)
	s, old := l.store.Load(), l.Len()
	if r.Length == 0 {
		return nil
	} else if r.Length > MaxItems-old || CheckAlloc(r.Length, int(wordSize)) != nil {
		return NoMemory()
	} else if old+r.Length > s.capacity.load() {
		s = l.reserve(old + r.Length)
	}
	for i, n := old, r.Start; i < old+r.Length; i, n = i+1, n+r.Step {
		s.field(i).Store(Int(n))
	}
	s.length.store(old + r.Length)
	return nil
}
