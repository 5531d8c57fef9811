package stringlike

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/text"
)

// The Index of these iterators is a byte offset.
var (
	asciiIteratorType     = object.NewType[object.SeqIterator]("str_ascii_iterator", object.ObjectType, 0)
	strIteratorType       = object.NewType[object.SeqIterator]("str_iterator", object.ObjectType, 0)
	bytesIteratorType     = object.NewType[object.SeqIterator]("bytes_iterator", object.ObjectType, 0)
	byteArrayIteratorType = object.NewType[object.SeqIterator]("bytearray_iterator", object.ObjectType, 0)
)

func init() {
	defineIterator(asciiIteratorType, nextCharacter, fillCharacters, object.EmptyStr.Value())
	defineIterator(strIteratorType, nextCharacter, fillCharacters, object.EmptyStr.Value())
	defineIterator(bytesIteratorType, nextByte, fillBytes, object.EmptyTuple.Value())
	defineIterator(byteArrayIteratorType, nextByte, fillBytes, object.EmptyTuple.Value())
}

// defineIterator defines typ, which is pickled as an iterator over empty once it is exhausted.
func defineIterator(typ *object.Type, next object.UnaryFunc, fill func(*object.Thread, object.Value, []object.Value) int, empty object.Value) {
	typ.Define(object.Spec{
		Slots: object.Slots{Iter: object.Self, Next: next, Fill: fill},
		Members: func() []object.Member {
			return []object.Member{
				bind.F1("__length_hint__($self, /)", iteratorLengthHint),
				bind.F2("__setstate__($self, state, /)", setIteratorState),
				bind.F1("__reduce__($self, /)", func(t *object.Thread, it *object.SeqIterator) (object.Value, error) {
					return reduceIterator(t, it, empty)
				}),
			}
		},
	})
}

func iterStr(_ *object.Thread, v object.Value) (object.Value, error) {
	if object.Unchecked[object.Str](v).IsASCII() {
		return object.NewSeqIterator(asciiIteratorType, v), nil
	}
	return object.NewSeqIterator(strIteratorType, v), nil
}

func characters(_ *object.Thread, v object.Value) []object.Value {
	items := make([]object.Value, asStr(v).Len())
	asStr(v).FillWithChars(items)
	return items
}

func iterAs(typ *object.Type) object.UnaryFunc {
	return func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.NewSeqIterator(typ, v), nil
	}
}

func nextCharacter(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[object.SeqIterator](v)
	if seq, offset := it.Seq.Load(), it.Index.Load(); !seq.IsNil() {
		if s := object.Unchecked[object.Str](seq).String(); offset < len(s) {
			r, size := text.Str.First(s[offset:])
			it.Index.Store(offset + size)
			return object.Char(r).Value(), nil
		}
	}
	it.Seq.Store(object.Nil)
	return object.Nil, nil
}

func fillCharacters(_ *object.Thread, v object.Value, into []object.Value) (n int) {
	it := object.Unchecked[object.SeqIterator](v)
	if seq, offset := it.Seq.Load(), it.Index.Load(); !seq.IsNil() {
		for s := asStr(seq).String(); n < len(into) && offset < len(s); n++ {
			r, size := text.Str.First(s[offset:])
			into[n], offset = object.Char(r).Value(), offset+size
		}
		it.Index.Store(offset)
	}
	return n
}

// fillBytes leaves a bytearray, which the taker of the items might change, to nextByte.
func fillBytes(_ *object.Thread, v object.Value, into []object.Value) (n int) {
	it := object.Unchecked[object.SeqIterator](v)
	if b, ok := object.AsBytes(it.Seq.Load().OrNone()); ok {
		start := min(it.Index.Load(), b.Len())
		n = min(len(into), b.Len()-start)
		for i, c := range b.Bytes()[start:][:n] {
			into[i] = object.SmallInt(int(c))
		}
		it.Index.Store(start + n)
	}
	return n
}

func nextByte(_ *object.Thread, v object.Value) (object.Value, error) {
	it := object.Unchecked[object.SeqIterator](v)
	if seq, i := it.Seq.Load(), it.Index.Load(); !seq.IsNil() {
		if c := byteAt(seq, i); c >= 0 {
			it.Index.Store(i + 1)
			return object.SmallInt(c), nil
		}
	}
	it.Seq.Store(object.Nil)
	return object.Nil, nil
}

func iteratorLengthHint(t *object.Thread, it *object.SeqIterator) (object.Value, error) {
	seq := it.Seq.Load()
	if seq.IsNil() {
		return object.Int(0), nil
	}
	s := open(t, seq)
	defer s.close(t)
	return object.Int(max(s.length()-s.indexAt(it.Index.Load()), 0)), nil
}

func reduceIterator(t *object.Thread, it *object.SeqIterator, empty object.Value) (object.Value, error) {
	iter, err := object.GetItem(t, t.Runtime.Builtins.Value(), object.Intern("iter").Value())
	if err != nil {
		return object.Nil, err
	}
	seq := it.Seq.Load()
	if seq.IsNil() {
		return object.NewTuple(iter, object.NewTuple(empty).Value()).Value(), nil
	}
	s := open(t, seq)
	defer s.close(t)
	return object.NewTuple(iter, object.NewTuple(seq).Value(), object.Int(s.indexAt(it.Index.Load()))).Value(), nil
}

func setIteratorState(t *object.Thread, it *object.SeqIterator, index int) (object.Value, error) {
	if seq := it.Seq.Load(); !seq.IsNil() {
		s := open(t, seq)
		defer s.close(t)
		it.Index.Store(s.offset(min(max(index, 0), s.length())))
	}
	return object.None, nil
}
