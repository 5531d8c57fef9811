package object

import "unsafe"

// The iterators that the VM advances itself. Threads that share one may see an
// item twice or miss one, as on free-threaded CPython.

// SeqIterator iterates over a list, a tuple, or anything with __getitem__.
type SeqIterator struct {
	Header
	Seq   Field // Nil once exhausted
	Index Word
}

// NewSeqIterator returns an iterator of one of the types whose struct is SeqIterator.
func NewSeqIterator(typ *Type, seq Value) Value {
	if typ == SeqIteratorType { // its index can be set to anything
		it := NewWords[SeqIterator]()
		it.Header, it.Seq = typ.ObjectHeader(), FieldOf(seq)
		return it.Value()
	}
	it := NewPlain[SeqIterator](typ)
	it.Seq = FieldOf(seq)
	return it.Value()
}

// ListReverseIteratorType is the type of reversed(list). Its Index counts down.
var ListReverseIteratorType = NewType[SeqIterator]("list_reverseiterator", ObjectType, 0)

// NewReverseIterator returns reversed(l).
func NewReverseIterator(l *List) Value {
	it := NewSeqIterator(ListReverseIteratorType, l.Value())
	(*SeqIterator)(it.p).Index = WordOf(l.Len() - 1)
	return it
}

// RangeIterator iterates over a range whose items and length all fit Go's int.
type RangeIterator struct {
	Header
	Index               Word
	Start, Step, Length int
}

// NewRangeIterator returns an iterator over length ints.
func NewRangeIterator(start, step, length int) Value {
	it := (*RangeIterator)(allocBytes(int(unsafe.Sizeof(RangeIterator{})))) // it points only at a static shape
	it.Header, it.Start, it.Step, it.Length = RangeIteratorType.ObjectHeader(), start, step, length
	return it.Value()
}

// Self is the Iter slot of iterators.
func Self(_ *Thread, v Value) (Value, error) { return v, nil }

func init() {
	ListIteratorType.Define(Spec{Slots: Slots{Iter: Self, Next: nextInList, Fill: fillFromSequence}})
	ListReverseIteratorType.Define(Spec{Slots: Slots{Iter: Self, Next: previousInList, Fill: fillBackward}})
	TupleIteratorType.Define(Spec{Slots: Slots{Iter: Self, Next: nextInTuple, Fill: fillFromSequence}})
	SeqIteratorType.Define(Spec{Slots: Slots{Iter: Self, Next: nextBySubscript}})
	RangeIteratorType.Define(Spec{Slots: Slots{Iter: Self, Next: nextInRange, Fill: fillFromRange}})
}

// advance moves to the next index, or ends the iteration if item is Nil.
func (it *SeqIterator) advance(next int, item Value) (Value, error) {
	if item.IsNil() {
		it.Seq.Store(Nil)
	} else {
		it.Index.Store(next)
	}
	return item, nil
}

// takeFromList returns the next item, or Nil if that is not simple.
func (it *SeqIterator) takeFromList() (item Value) {
	if seq, i := it.Seq.Load(), it.Index.Load(); !seq.IsNil() {
		if item = (*List)(seq.p).Peek(i); !item.IsNil() {
			it.Index.Store(i + 1)
		}
	}
	return item
}

func nextInList(_ *Thread, v Value) (Value, error) {
	it := (*SeqIterator)(v.p)
	seq, i := it.Seq.Load(), it.Index.Load()
	if seq.IsNil() {
		return Nil, nil
	}
	if item := (*List)(seq.p).Peek(i); !item.IsNil() {
		it.Index.Store(i + 1)
		return item, nil
	}
	return it.advance(i+1, (*List)(seq.p).Get(i))
}

func previousInList(_ *Thread, v Value) (Value, error) {
	it := (*SeqIterator)(v.p)
	seq, i := it.Seq.Load(), it.Index.Load()
	if seq.IsNil() {
		return Nil, nil
	}
	return it.advance(i-1, (*List)(seq.p).Get(i))
}

func nextInTuple(_ *Thread, v Value) (Value, error) {
	it := (*SeqIterator)(v.p)
	seq, i := it.Seq.Load(), it.Index.Load()
	if seq.IsNil() {
		return Nil, nil
	}
	return it.advance(i+1, (*Tuple)(seq.p).Get(i))
}

func nextBySubscript(t *Thread, v Value) (Value, error) {
	it := (*SeqIterator)(v.p)
	seq, i := it.Seq.Load(), it.Index.Load()
	if seq.IsNil() {
		return Nil, nil
	}
	if i+1 < i {
		return Nil, OverflowError.Errorf("iter index too large")
	}
	item, err := GetItem(t, seq, Int(i))
	if ErrorIs(err, IndexError) || ErrorIs(err, StopIteration) {
		item = Nil
	} else if err != nil {
		return Nil, err
	}
	return it.advance(i+1, item)
}

func nextInRange(_ *Thread, v Value) (Value, error) {
	it := (*RangeIterator)(v.p)
	i := it.Index.Load()
	if i >= it.Length {
		return Nil, nil
	}
	it.Index.Store(i + 1)
	return Int(it.Start + i*it.Step), nil
}

func fillFromSequence(_ *Thread, v Value, into []Value) (n int) {
	it := (*SeqIterator)(v.p)
	if seq, i := it.Seq.Load(), it.Index.Load(); !seq.IsNil() {
		n = copyItems(into, seq, i)
		it.Index.Store(i + n)
	}
	return n
}

func fillBackward(_ *Thread, v Value, into []Value) (n int) {
	it := (*SeqIterator)(v.p)
	seq, i := it.Seq.Load(), it.Index.Load()
	for ; !seq.IsNil() && n < len(into); n++ {
		item := (*List)(seq.p).Peek(i - n)
		if item.IsNil() {
			break
		}
		into[n] = item
	}
	it.Index.Store(i - n)
	return n
}

func fillFromRange(_ *Thread, v Value, into []Value) int {
	it := (*RangeIterator)(v.p)
	first := it.Index.Load()
	n := max(min(len(into), it.Length-first), 0)
	it.Index.Store(first + n)
	for i := range n {
		into[i] = Int(it.Start + (first+i)*it.Step)
	}
	return n
}
