package itertools

import (
	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

// A tee reads a chain of blocks that it shares with its copies. The collector frees the blocks
// that all of them have passed.
type tee struct {
	object.Header
	source *teeSource
	block  object.Ref[teeBlock]
	index  object.Word // in block
}

type teeSource struct {
	items   object.Source
	lock    object.Lock
	reading bool // guarded by lock
}

// A teeBlock is an object, so that a long chain of them is traversed without recursion.
type teeBlock struct {
	object.Header
	next  object.Ref[teeBlock]
	items [30]object.Field
}

var (
	teeType      = object.NewType[tee]("itertools._tee", object.ObjectType, object.WeakRefable)
	teeBlockType = object.NewType[teeBlock]("itertools._tee_dataobject", object.ObjectType, 0)
)

func init() {
	define(teeType, nextInTee, bind.F2("_tee($type, iterable, /)", func(t *object.Thread, _ *object.Type, iterable object.Value) (object.Value, error) {
		it, err := newTee(t, iterable)
		return it.Value(), err
	}), "An iterator that can be copied.",
		bind.F1("__copy__($self, /)", func(_ *object.Thread, original *tee) (object.Value, error) { return original.clone().Value(), nil }))
}

func newTeeBlock() *teeBlock {
	block := object.NewWords[teeBlock]()
	block.Header = teeBlockType.ObjectHeader()
	return block
}

func newTee(t *object.Thread, iterable object.Value) (*tee, error) {
	it, err := object.Iter(t, iterable)
	if err != nil {
		return new(tee), err
	} else if it.Is(teeType) {
		return object.Unchecked[tee](it).clone(), nil
	}
	source := object.NewWords[teeSource]()
	source.lock = t.NewLock()
	source.items.Follow(it)
	return &tee{Header: teeType.ObjectHeader(), source: source, block: object.RefOf(newTeeBlock())}, nil
}

func (it *tee) clone() *tee {
	twin := object.NewWords[tee]()
	twin.Header, twin.source, twin.block, twin.index = teeType.ObjectHeader(), it.source, object.RefOf(it.block.Load()), object.WordOf(it.index.Load())
	return twin
}

func makeTees(t *object.Thread, iterable object.Value, n int) (object.Value, error) {
	if n < 0 {
		return object.Nil, object.ValueError.Errorf("n must be >= 0")
	} else if n == 0 {
		return collection.Tuple(), nil
	} else if err := object.CheckAlloc(n, 64); err != nil {
		return object.Nil, err
	}
	first, err := newTee(t, iterable)
	if err != nil {
		return object.Nil, err
	}
	tees := object.MakeTuple(n)
	tees.Items()[0] = first.Value()
	for i := 1; i < n; i++ {
		tees.Items()[i] = first.clone().Value()
	}
	return tees.Value(), nil
}

func nextInTee(t *object.Thread, v object.Value) (item object.Value, err error) {
	it := object.Unchecked[tee](v)
	block, i := it.block.Load(), it.index.Load()
	if i == len(block.items) {
		if block.next.Load() == nil {
			block.next.CompareAndSwap(nil, newTeeBlock())
		}
		block, i = block.next.Load(), 0
	}
	if item = block.items[i].Load(); item.IsNil() {
		if item, err = it.source.fill(t, &block.items[i]); item.IsNil() {
			return object.Nil, err
		}
	}
	if i == 0 {
		it.block.Store(block)
	}
	it.index.Store(i + 1)
	return item, nil
}

// fill reads the next item into place, unless another thread just has.
func (s *teeSource) fill(t *object.Thread, place *object.Field) (item object.Value, err error) {
	if t.Owns(&s.lock) && !s.reading && place.Load().IsNil() {
		if item = s.items.Take(); !item.IsNil() {
			place.Store(item)
			return item, nil
		}
	}
	if s.setReading(t, true) {
		return object.Nil, object.RuntimeError.Errorf("cannot re-enter the tee iterator")
	}
	if item = place.Load(); item.IsNil() {
		item, err = s.items.Next(t)
		place.Store(item)
	}
	s.setReading(t, false)
	return item, err
}

func (s *teeSource) setReading(t *object.Thread, reading bool) (was bool) {
	t.Acquire(&s.lock)
	was, s.reading = s.reading, reading
	t.Release(&s.lock)
	return was
}
