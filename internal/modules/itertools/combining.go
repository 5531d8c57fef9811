package itertools

import (
	"math"
	"slices"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/collection"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/ops"
)

type accumulate struct {
	object.Header
	source         object.Source
	function       object.Value
	total, initial object.Field
}

type batched struct {
	object.Header
	source object.Source
	size   int
	strict bool
}

type chain struct {
	object.Header
	iterables, current object.Source
}

type pairwise struct {
	object.Header
	source   object.Source
	previous object.Field
}

type zipLongest struct {
	object.Header
	sources []object.Source
	filler  object.Value
	few     [2]object.Source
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
	defineFill(chainType, (*chain).fill)
	defineFill(pairwiseType, (*pairwise).fill)
	define(accumulateType, nextTotal, bind.F4("accumulate($type, /, iterable, func=None, *, initial=None)", newAccumulate),
		"Give the running sums of the items, or the running results of func.")
	define(batchedType, nextBatch, bind.F4("batched($type, /, iterable, n, *, strict=False)", newBatched),
		"Give the items in tuples of n. The last may be shorter, unless strict is true.")
	define(chainType, nextChained, byPosition(chainType, "/, *iterables", 0, math.MaxInt, func(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
		return newChain(t, cls, collection.Tuple(args...))
	}), "Give the items of each iterable in turn.",
		bind.F2("from_iterable($type, iterable, /)", newChain).Doc("Chain the iterables that an iterable gives."), bind.ClassGetItem())
	define(pairwiseType, collection.PairsAsTuples(nextNeighbours), byPosition(pairwiseType, "iterable, /", 1, 1, newPairwise), "Give each item with the one after it.")
	pairwiseType.Define(object.Spec{Slots: object.Slots{NextPair: nextNeighbours}})
	defineStage(starMapType, "function", nextStarMapped, "Give function(*item) for each item.")
	define(zipLongestType, nextLongest, bind.F3("zip_longest($type, /, *iterables, fillvalue=None)", newZipLongest),
		"Zip until the longest iterable ends, with fillvalue for those that have ended.")
}

func newAccumulate(t *object.Thread, cls *object.Type, source object.Source, function, initial object.Value) (object.Value, error) {
	a := create[accumulate](t, cls)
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
	item, err := a.source.Next(t)
	switch total := a.total.Load(); {
	case item.IsNil() || total.IsNil():
	case a.function.IsNone():
		item, err = ops.Binary(t, total, item, object.Add, false)
	default:
		item, err = object.Call2(t, a.function, total, item)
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
	b := object.New[batched](t, cls)
	b.size, b.strict = size, strict
	return b.Value(), b.source.Open(t, iterable)
}

func nextBatch(t *object.Thread, v object.Value) (object.Value, error) {
	b := object.Unchecked[batched](v)
	var first []object.Value
	if !b.source.IsOpen() {
		return object.Nil, nil
	} else if b.size <= shortBatch {
		whole := object.MakeTuple(b.size)
		if first = whole.Items()[:b.source.Fill(t, whole.Items())]; len(first) == b.size {
			return whole.Value(), nil
		}
	}
	return b.finish(t, first)
}

const shortBatch = 16

// finish returns a batch that starts with some items.
func (b *batched) finish(t *object.Thread, first []object.Value) (object.Value, error) {
	items, tally := append(make([]object.Value, 0, shortBatch), first...), t.BeginTally()
	defer tally.End(t)
	for len(items) < b.size {
		item, err := b.source.NextOrDrop(t)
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

func newChain(t *object.Thread, cls *object.Type, iterables object.Value) (object.Value, error) {
	c := create[chain](t, cls)
	return c.Value(), c.iterables.Open(t, iterables)
}

func (c *chain) fill(t *object.Thread, into []object.Value) int { return c.current.Fill(t, into) }

func nextChained(t *object.Thread, v object.Value) (object.Value, error) {
	c := object.Unchecked[chain](v)
	for {
		if item, err := c.current.Next(t); err != nil || !item.IsNil() {
			return item, err
		}
		c.current.Drop()
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
		iterable, err := c.iterables.NextOrDrop(t)
		if iterable.IsNil() {
			return object.Nil, err
		}
		if err := c.current.Open(t, iterable); err != nil {
			c.iterables.Drop()
			return object.Nil, err
		}
	}
}

func newPairwise(t *object.Thread, cls *object.Type, args []object.Value) (object.Value, error) {
	p := create[pairwise](t, cls)
	return p.Value(), p.source.Open(t, args[0])
}

func (p *pairwise) fill(t *object.Thread, into []object.Value) (n int) {
	if previous := p.previous.Load(); !previous.IsNil() {
		n = p.source.Fill(t, into)
		for i, item := range into[:n] {
			into[i], previous = object.NewPair(previous, item), item
		}
		p.previous.Store(previous)
	}
	return n
}

func nextNeighbours(t *object.Thread, v object.Value) (first, second object.Value, err error) {
	p := object.Unchecked[pairwise](v)
	if first = p.previous.Load(); first.IsNil() {
		if first, err = p.source.NextOrDrop(t); first.IsNil() {
			return object.Nil, object.Nil, err
		}
		p.previous.Store(first)
	}
	second, err = p.source.NextOrDrop(t)
	if p.previous.Store(second); second.IsNil() {
		first = object.Nil
	}
	return first, second, err
}

func nextStarMapped(t *object.Thread, v object.Value) (object.Value, error) {
	s := object.Unchecked[stage](v)
	item, second, err := s.source.NextPair(t)
	if err != nil || item.IsNil() {
		return object.Nil, err
	} else if !second.IsNil() {
		return object.Call2(t, s.function, item, second)
	}
	if pair, ok := object.ExactTuple(item); ok && pair.Len() == 2 {
		return object.Call2(t, s.function, pair.Get(0), pair.Get(1))
	}
	args, err := object.Collect(t, item)
	if err != nil {
		return object.Nil, err
	}
	return object.CallKw(t, s.function, args, nil)
}

func newZipLongest(t *object.Thread, cls *object.Type, iterables *object.Tuple, filler object.Value) (_ object.Value, err error) {
	z := create[zipLongest](t, cls)
	z.sources, z.filler = slices.Grow(z.few[:0], iterables.Len())[:iterables.Len()], filler
	for i := 0; err == nil && i < len(z.sources); i++ {
		err = z.sources[i].Open(t, iterables.At(i))
	}
	return z.Value(), err
}

func nextLongest(t *object.Thread, v object.Value) (object.Value, error) {
	z := object.Unchecked[zipLongest](v)
	tuple, ended := object.MakeTuple(len(z.sources)), true
	items := tuple.Items()
	for i := range z.sources {
		source := &z.sources[i]
		if items[i] = z.filler; !source.IsOpen() {
			continue
		}
		item, err := source.Next(t)
		if err != nil {
			for i := range z.sources {
				z.sources[i].Drop()
			}
			return object.Nil, err
		}
		if item.IsNil() {
			source.Drop()
		} else {
			items[i], ended = item, false
		}
	}
	if ended {
		return object.Nil, nil
	}
	return tuple.Value(), nil
}
