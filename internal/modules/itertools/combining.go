package itertools

import (
	"math"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
)

type accumulate struct {
	object.Header
	source         iterator
	function       object.Value
	total, initial object.Field
}

type batched struct {
	object.Header
	source object.Field // Nil once exhausted
	size   int
	strict bool
}

type chain struct {
	object.Header
	iterables, current object.Field
}

type pairwise struct {
	object.Header
	source, previous object.Field
}

type zipLongest struct {
	object.Header
	sources []object.Field // each Nil once exhausted
	filler  object.Value
}

var (
	accumulateType = declare[accumulate]("accumulate")
	batchedType    = declare[batched]("batched")
	chainType      = declare[chain]("chain")
	pairwiseType   = declare[pairwise]("pairwise")
	starMapType    = declare[stage]("starmap")
	zipLongestType = declare[zipLongest]("zip_longest")
)

func init() {
	define(accumulateType, nextTotal, bind.F4("accumulate($type, /, iterable, func=None, *, initial=None)", newAccumulate),
		"Give the running sums of the items, or the running results of func.")
	define(batchedType, nextBatch, bind.F4("batched($type, /, iterable, n, *, strict=False)", newBatched),
		"Give the items in tuples of n. The last may be shorter, unless strict is true.")
	define(chainType, nextChained, byPosition(chainType, "/, *iterables", 0, math.MaxInt, func(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
		return newChain(t, cls, iterator{object.NewSeqIterator(object.TupleIteratorType, collection.Tuple(args...))})
	}), "Give the items of each iterable in turn.",
		bind.F2("from_iterable($type, iterable, /)", newChain).Doc("Chain the iterables that an iterable gives."), bind.ClassGetItem())
	define(pairwiseType, collection.PairsAsTuples(nextNeighbours), byPosition(pairwiseType, "iterable, /", 1, 1, newPairwise), "Give each item with the one after it.")
	pairwiseType.Define(object.Spec{Slots: object.Slots{NextPair: nextNeighbours}})
	defineStage(starMapType, "function", nextStarMapped, "Give function(*item) for each item.")
	define(zipLongestType, nextLongest, bind.F3("zip_longest($type, /, *iterables, fillvalue=None)", newZipLongest),
		"Zip until the longest iterable ends, with fillvalue for those that have ended.")
}

func newAccumulate(t *object.Thread, cls *object.Type, source iterator, function, initial object.Value) (object.Value, error) {
	a := object.New[accumulate](t, cls)
	a.source, a.function, a.initial = source, function, object.FieldOf(initial)
	return a.Value(), nil
}

func nextTotal(t *object.Thread, v object.Value) (object.Value, error) {
	a := object.Unchecked[accumulate](v)
	if initial := a.initial.Load(); !initial.IsNone() {
		a.initial.Store(object.None)
		a.total.Store(initial)
		return initial, nil
	}
	item, err := a.source.next(t)
	switch total := a.total.Load(); {
	case item.IsNil() || total.IsNil():
	case a.function.IsNone():
		item, err = object.Binary(t, total, item, object.Add)
	default:
		item, err = object.Call(t, a.function, total, item)
	}
	if err == nil && !item.IsNil() {
		a.total.Store(item)
	}
	return item, err
}

func newBatched(t *object.Thread, cls *object.Type, iterable object.Value, size int, strict bool) (object.Value, error) {
	if size < 1 {
		return object.Nil, object.ValueError.Errorf("n must be at least one")
	}
	source, err := object.Iter(t, iterable)
	if err != nil {
		return object.Nil, err
	}
	b := object.New[batched](t, cls)
	b.source, b.size, b.strict = object.FieldOf(source), size, strict
	return b.Value(), nil
}

func nextBatch(t *object.Thread, v object.Value) (object.Value, error) {
	b := object.Unchecked[batched](v)
	items, tally := make([]object.Value, 0, 32), t.BeginTally()
	defer tally.End(t)
	for len(items) < b.size {
		item, err := nextOrDrop(t, &b.source)
		if err == nil {
			err = t.Poll()
		}
		if err != nil || item.IsNil() && len(items) == 0 {
			return object.Nil, err
		} else if item.IsNil() && b.strict {
			return object.Nil, object.ValueError.Errorf("batched(): incomplete batch")
		} else if item.IsNil() {
			break
		}
		items = append(items, item)
		tally.Add(t, item)
	}
	return collection.Tuple(items...), nil
}

func newChain(t *object.Thread, cls *object.Type, iterables iterator) (object.Value, error) {
	c := object.New[chain](t, cls)
	c.iterables.Store(iterables.Value)
	return c.Value(), nil
}

func nextChained(t *object.Thread, v object.Value) (object.Value, error) {
	c := object.Unchecked[chain](v)
	for {
		if current := c.current.Load(); !current.IsNil() {
			if item, err := object.Next(t, current); err != nil || !item.IsNil() {
				return item, err
			}
			c.current.CompareAndSwap(current, object.Nil)
		}
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
		iterable, err := nextOrDrop(t, &c.iterables)
		if iterable.IsNil() {
			return object.Nil, err
		}
		current, err := object.Iter(t, iterable)
		if err != nil {
			c.iterables.Store(object.Nil)
			return object.Nil, err
		}
		c.current.Store(current)
	}
}

func newPairwise(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
	source, err := object.Iter(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	p := object.New[pairwise](t, cls)
	p.source.Store(source)
	return p.Value(), nil
}

func nextNeighbours(t *object.Thread, v object.Value) (first, second object.Value, err error) {
	p := object.Unchecked[pairwise](v)
	if first = p.previous.Load(); first.IsNil() {
		if first, err = nextOrDrop(t, &p.source); first.IsNil() {
			return object.Nil, object.Nil, err
		}
		p.previous.Store(first)
	}
	second, err = nextOrDrop(t, &p.source)
	if p.previous.Store(second); second.IsNil() {
		first = object.Nil
	}
	return first, second, err
}

func nextStarMapped(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[stage](v)
	item, second, err := object.NextPair(t, s.source.Value)
	if err != nil || item.IsNil() {
		return object.Nil, err
	} else if !second.IsNil() {
		return object.Call(t, s.function, item, second)
	}
	args, err := object.Collect(t, item)
	if err != nil {
		return object.Nil, err
	}
	return object.CallKw(t, s.function, args, nil)
}

func newZipLongest(t *object.Thread, cls *object.Type, iterables *object.Tuple, filler object.Value) (object.Value, error) {
	sources, err := collection.Iterators(t, iterables.Items())
	z := object.New[zipLongest](t, cls)
	z.filler = filler
	for _, source := range sources {
		z.sources = append(z.sources, object.FieldOf(source))
	}
	return z.Value(), err
}

func nextLongest(t *object.Thread, v object.Value) (object.Value, error) {
	z := object.Unchecked[zipLongest](v)
	tuple, ended := object.MakeTuple(len(z.sources)), true
	for i := range z.sources {
		item, err := nextOrDrop(t, &z.sources[i])
		if err != nil {
			for i := range z.sources {
				z.sources[i].Store(object.Nil)
			}
			return object.Nil, err
		}
		if ended = ended && item.IsNil(); item.IsNil() {
			item = z.filler
		}
		tuple.Items()[i] = item
	}
	if ended {
		return object.Nil, nil
	}
	return tuple.Value(), nil
}
