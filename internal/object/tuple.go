package object

import "unsafe"

// Tuple is a tuple. Its items follow it in the same allocation, so a subtype
// written in Go cannot add fields.
type Tuple struct {
	Header
	length count
}

const tupleWords = 2

// EmptyTuple is ().
var EmptyTuple = &Tuple{staticHeader(&tupleType.root), count{countTag}}

// MakeTuple returns a tuple of n Nils for the caller to fill, through Items,
// before anybody else sees it.
func MakeTuple(n int) *Tuple {
	if n == 0 {
		return EmptyTuple
	}
	words, length := tupleWords+n, uint64(n)|countTag
	if n >= leastRemembering {
		words, length = words+hashWords, length|remembersHashBit
	}
	tuple := (*Tuple)(allocWords(words))
	*tuple = Tuple{staticHeader(&tupleType.root), count{length}}
	return tuple
}

// NewTuple returns a tuple holding a copy of items.
func NewTuple(items ...Value) *Tuple {
	tuple := MakeTuple(len(items))
	fill(tuple.Items(), items)
	return tuple
}

// NewPair returns the tuple (x, y).
func NewPair(x, y Value) Value {
	pair := NewWords[pairTuple]()
	pair.Header, pair.length, pair.x, pair.y = staticHeader(&tupleType.root), count{2 | countTag}, x, y
	return pair.Value()
}

type pairTuple struct {
	Tuple
	x, y Value
}

// NewWords is a faster new(T), for a T whose words are all pointers, Values, Locks or counts of items.
// The collector takes each of them for a pointer.
func NewWords[T any]() *T { return (*T)(allocWords(int(unsafe.Sizeof(*(*T)(nil)) / wordSize))) }

// MakeValues is a faster make([]Value, n).
func MakeValues(n int) []Value {
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*Value)(allocWords(n)), n)
}

// PutValues is copy for memory that nobody else sees yet, and returns the rest of dst.
func PutValues(dst, src []Value) []Value {
	fill(dst, src)
	return dst[len(src):]
}

// fill is copy for memory that nobody else sees yet. A loop is faster for a few items.
func fill(dst, src []Value) {
	if len(src) > 8 {
		copy(dst, src)
		return
	}
	for i, v := range src { //nolint:staticcheck // see above
		dst[i] = v
	}
}

// NewTupleOf returns an instance of cls, which is tuple or a subclass, holding items.
func NewTupleOf(t *Thread, cls *Type, items []Value) *Tuple { return NewTupleHiding(t, cls, items, 0) }

// NewTupleHiding is NewTupleOf, but the last hidden of items lie past the
// tuple's length, where only Hidden finds them.
func NewTupleHiding(t *Thread, cls *Type, items []Value, hidden int) *Tuple {
	if cls == TupleType {
		return NewTuple(items...)
	}
	prefix := cls.prefixSize()
	tuple := (*Tuple)(unsafe.Add(allocWords(prefix/int(wordSize)+tupleWords+len(items)), prefix))
	*tuple = Tuple{staticHeader(&cls.root), count{uint64(len(items)-hidden) | countTag}}
	fill(tuple.firstItems(len(items)), items)
	if prefix > 0 {
		cls.initPrefixed(t, tuple.Value())
	}
	cls.watch(t, tuple.Value())
	return tuple
}

// Hidden returns the n items that NewTupleHiding hid.
func (tuple *Tuple) Hidden(n int) []Value { return tuple.firstItems(tuple.Len() + n)[tuple.Len():] }

// AsTuple returns v if it is a tuple or an instance of a subclass.
func AsTuple(v Value) (*Tuple, bool) {
	if v.hasKind(kindTuple) {
		return (*Tuple)(v.p), true
	}
	return nil, false
}

// ExactTuple returns v if its type is tuple.
func ExactTuple(v Value) (*Tuple, bool) {
	if v.hasShape(&tupleType.root) {
		return (*Tuple)(v.p), true
	}
	return nil, false
}

// Len returns the number of items.
func (tuple *Tuple) Len() int { return int(uint32(tuple.length.w)) }

// Items returns the items, which must not be changed once the tuple is visible.
func (tuple *Tuple) Items() []Value { return tuple.firstItems(tuple.Len()) }

func (tuple *Tuple) firstItems(n int) []Value {
	if n == 0 {
		return nil // a pointer past the end would keep a neighbour alive
	}
	return valuesAt(unsafe.Add(unsafe.Pointer(tuple), tupleWords*wordSize), n)
}

// At returns the item with index i.
func (tuple *Tuple) At(i int) Value { return tuple.Items()[i] }

// Get returns the item with index i, or Nil if there is none.
func (tuple *Tuple) Get(i int) Value {
	if uint(i) >= uint(tuple.Len()) {
		return Nil
	}
	return tuple.item(i)
}

func (tuple *Tuple) item(i int) Value {
	return *(*Value)(unsafe.Add(unsafe.Pointer(tuple), (tupleWords+i)*int(wordSize)))
}

// StrTuple returns a tuple of interned strs.
func StrTuple(names ...string) *Tuple {
	tuple := MakeTuple(len(names))
	for i, name := range names {
		tuple.Items()[i] = Intern(name).Value()
	}
	return tuple
}

// IteratesAsTuple returns v if it is a tuple whose class is known to have kept __iter__. It takes no lock.
func IteratesAsTuple(v Value) (*Tuple, bool) {
	tuple, ok := AsTuple(v)
	return tuple, ok && (v.Is(TupleType) || SameSlot(&v.Shape().quickSlots().Iter, &tupleType.ownSlots().Iter))
}
