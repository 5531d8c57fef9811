package object

import (
	"cmp"
	"slices"

	"github.com/gorgon-py/gorgon/internal/scratch"
)

// IsSequence reports whether v can be subscripted by position.
func IsSequence(v Value) bool {
	typ := v.Type()
	return typ.Slots().GetItem != nil && typ.root.kind != kindDict && (typ.Has(Heap) || !typ.Has(MatchMapping|MappingOnly))
}

// IsIterable reports whether Iter would try v.
func IsIterable(v Value) bool { return v.Type().Slots().Iter != nil || IsSequence(v) }

// IsIterator reports whether v has __next__.
func IsIterator(v Value) bool { return v.Type().Slots().Next != nil }

func notIterable(v Value) error { return TypeError.Errorf("'%s' object is not iterable", v.TypeName()) }

// Iter is iter(v).
func Iter(t *Thread, v Value) (Value, error) {
	if v.hasShape(&listType.root) {
		return NewSeqIterator(ListIteratorType, v), nil
	}
	iter := v.Type().Slots().Iter
	if iter == nil {
		if IsSequence(v) {
			return NewSeqIterator(SeqIteratorType, v), nil
		}
		return Nil, notIterable(v)
	}
	it, err := iter(t, v)
	if err == nil && !IsIterator(it) {
		return Nil, TypeError.Errorf("iter() returned non-iterator of type '%s'", it.TypeName())
	}
	return it, err
}

// Next returns the iterator's next item, or Nil at the end.
func Next(t *Thread, it Value) (Value, error) {
	item, err := Advance(t, it)
	if err != nil && ErrorIs(err, StopIteration) {
		return Nil, nil
	}
	return item, err
}

// Advance is Next, except that the end may also show as a StopIteration, which
// can carry a value. Iterators nest without limit, so it counts as recursion.
func Advance(t *Thread, it Value) (item Value, err error) {
	if it.hasShape(&ListIteratorType.root) {
		if item = (*SeqIterator)(it.p).takeFromList(); !item.IsNil() {
			return item, nil
		}
	}
	next := it.Type().Slots().Next
	if next == nil {
		return Nil, TypeError.Errorf("'%s' object is not an iterator", it.TypeName())
	}
	if t.nesting >= maxNesting {
		return Nil, tooDeep(" while iterating")
	}
	t.nesting++
	item, err = next(t, it)
	t.nesting--
	return item, err
}

// NextPair is Next for a caller that unpacks two values. It returns the two, or the whole item
// and Nil, or two Nils at the end.
func NextPair(t *Thread, it Value) (a, b Value, err error) {
	nextPair := it.Type().Slots().NextPair
	if nextPair == nil {
		a, err = Next(t, it)
		return a, Nil, err
	}
	if a, b, err = nextPair(t, it); err != nil && ErrorIs(err, StopIteration) {
		return Nil, Nil, nil
	}
	return a, b, err
}

// Each calls visit for the items of an iterable, and polls between them. visit
// can return Break to end the loop with no error.
func Each(t *Thread, iterable Value, visit func(item Value) error) error {
	return each(t, iterable, visit)
}

// Break ends Each.
var Break error = &Exception{Header: staticHeader(&SystemError.root)}

// each is apart from Each because a search for garbage goes on while it runs, and not every caller of that is ready for one.
func each(t *Thread, iterable Value, visit func(item Value) error) error {
	var it Value
	var err error
	list, isList := ExactList(iterable)
	tuple, isTuple := ExactTuple(iterable)
	held := t.Push(2)
	if held[0] = iterable; !isList && !isTuple {
		it, err = Iter(t, iterable)
		held[0] = it
	}
	for i := 0; err == nil; i++ {
		var item Value
		switch {
		case isList:
			item = list.Get(i)
		case isTuple:
			item = tuple.Get(i)
		default:
			item, err = Next(t, it)
		}
		if err != nil || item.IsNil() {
			break
		}
		held[1] = item
		if err = visit(item); err == nil {
			err = t.Poll()
		}
	}
	if t.Pop(held); err == Break {
		return nil
	}
	return err
}

// Snapshot returns the items of a built-in container as they were at one moment.
// The result must not be changed.
func Snapshot(t *Thread, v Value) ([]Value, bool) {
	if tuple, ok := ExactTuple(v); ok {
		return tuple.Items(), true
	}
	if list, ok := ExactList(v); ok {
		return list.Snapshot(t), true
	}
	if take := v.Type().Slots().Snapshot; take != nil {
		return take(t, v), true
	}
	return nil, false
}

// EachAtOnce is Each, but sees a dict, view, set or deque as it was at one moment.
func EachAtOnce(t *Thread, iterable Value, visit func(item Value) error) error {
	return each(t, Settled(t, iterable), visit)
}

// Settled returns a tuple of the items of a dict, view, set or deque, and anything else as it is.
// Iterating over the result cannot fail because another thread changes the container.
func Settled(t *Thread, iterable Value) Value {
	if take := iterable.Type().Slots().Snapshot; take != nil && !iterable.hasKind(kindTuple) && !IsStr(iterable) {
		return NewTuple(take(t, iterable)...).Value()
	}
	return iterable
}

// Seek reports whether an item passes a test, which with operand must run no Python code if both
// compare inertly. If it has run none when a built-in container reports a change, that was another
// thread's, and Seek starts again on a snapshot.
func Seek(t *Thread, iterable, operand Value, test func(item Value) (bool, error)) (found bool, err error) {
	inert := iterable.Type().Slots().Snapshot != nil && ComparesInertly(operand)
	visit := func(item Value) (err error) {
		inert = inert && ComparesInertly(item)
		if found, err = test(item); found && err == nil {
			return Break
		}
		return err
	}
	if err = each(t, iterable, visit); inert && err != nil && AsError(err).Type() == RuntimeError {
		err = EachAtOnce(t, iterable, visit)
	}
	return found, err
}

// Collect returns the items of an iterable. The result must not be changed.
func Collect(t *Thread, iterable Value) ([]Value, error) {
	items, ok := Snapshot(t, iterable)
	if ok {
		return items, nil
	}
	if iterable.Is(RangeType) {
		list, err := rangeToList(t, iterable)
		if err != nil {
			return nil, err
		}
		return list.LockedItems(), nil
	}
	many, err := drain(t, iterable, func(few []Value) { items = append(items, few...) })
	if many != nil {
		items = many.LockedItems()
	}
	return items, err
}

var batches scratch.Pool[Value]

// Gather lends the items of an iterable, as EachAtOnce would see them.
func Gather(t *Thread, iterable Value) (*scratch.Loan[Value], error) {
	batch := batches.Borrow()
	if list, ok := ExactList(iterable); ok {
		t.AcquireToRead(&list.Lock)
		defer t.ReleaseRead(&list.Lock)
		batch.Items = append(batch.Items, list.LockedItems()...)
		return batch, nil
	} else if items, ok := Snapshot(t, iterable); ok {
		batch.Items = append(batch.Items, items...)
		return batch, nil
	}
	it, err := Iter(t, iterable)
	held, tally := t.Hold(it), t.BeginTally()
	for ended := false; err == nil && !ended; {
		before := len(batch.Items)
		ended, err = addBatch(t, it, batch)
		tally.Add(t, batch.Items[before:]...)
	}
	tally.End(t)
	t.Pop(held)
	return batch, err
}

// drain returns a list of an iterable's items if they are thousands. Otherwise it lends them to take, so that the result is allocated once.
func drain(t *Thread, iterable Value, take func(few []Value)) (many *List, err error) {
	it, err := Iter(t, iterable)
	if err == nil {
		err = t.Enter(" while iterating")
	}
	if err != nil {
		return nil, err
	}
	held := t.Push(2 + fewItems)
	held[0] = it
	n, ended, err := nextFew(t, it, held[2:])
	if t.Leave(); ended {
		take(held[2:][:n])
		t.Pop(held[:2+n])
		return nil, err
	}
	batch := batches.Borrow()
	batch.Items = append(batch.Items, held[2:][:n]...)
	if ended, err = addBatch(t, it, batch); ended || err != nil {
		take(batch.Items)
	} else {
		many = NewList(t, batch.Items...)
		held[1] = many.Value()
	}
	for err == nil && !ended {
		clear(batch.Items)
		batch.Items = batch.Items[:0]
		ended, err = addBatch(t, it, batch)
		many.appendAll(t, batch.Items)
	}
	t.Pop(held)
	batch.Return()
	return many, err
}

// fewItems is how many are taken from an iterator between polls.
const fewItems = 64

// addBatch adds some thousands of an iterator's items to batch, unless it ends first.
func addBatch(t *Thread, it Value, batch *scratch.Loan[Value]) (ended bool, err error) {
	if err := t.Enter(" while iterating"); err != nil {
		return true, err
	}
	t.batches = append(t.batches, &batch.Items)
	for limit := len(batch.Items) + 4096; err == nil && !ended && len(batch.Items) < limit; {
		n, before := 0, len(batch.Items)
		batch.Items = slices.Grow(batch.Items, fewItems)[:before+fewItems]
		n, ended, err = nextFew(t, it, batch.Items[before:])
		if batch.Items = batch.Items[:before+n]; err == nil && !ended {
			err = t.Poll()
		}
	}
	t.batches = slices.Delete(t.batches, len(t.batches)-1, len(t.batches))
	t.Leave()
	if err == nil && !ended && !it.Type().Has(Heap) {
		var left int
		if left, err = LengthHint(t, it, 0); left > MaxItems {
			err = NoMemory()
		}
	}
	return ended, err
}

// nextFew is NextAhead for any iterator.
func nextFew(t *Thread, it Value, into []Value) (n int, ended bool, err error) {
	if IsGenerator(it) {
		return NextAhead(t, it, AheadOfAnything, into)
	}
	next, fill := Advance, (func(*Thread, Value, []Value) int)(nil)
	if typ := it.Type(); !typ.Has(Heap) {
		next, fill = typ.Slots().Next, typ.Slots().Fill
	}
	for misses := 0; n < len(into); n++ {
		if fill != nil && misses < 2 {
			filled := fill(t, it, into[n:])
			if n += filled; n == len(into) {
				break
			} else if filled == 0 {
				misses++
			}
		}
		item, err := next(t, it)
		if err != nil && !ErrorIs(err, StopIteration) {
			return n, true, err
		} else if err != nil || item.IsNil() {
			return n, true, nil
		}
		into[n] = item
	}
	return n, false, nil
}

// ToTuple is tuple(iterable).
func ToTuple(t *Thread, iterable Value) (*Tuple, error) {
	if tuple, ok := ExactTuple(iterable); ok {
		return tuple, nil
	}
	if list, ok := ExactList(iterable); ok {
		return list.Tuple(t), nil
	}
	if iterable.Type().Slots().Snapshot != nil || iterable.Is(RangeType) {
		items, err := Collect(t, iterable)
		return NewTuple(items...), err
	}
	tuple := EmptyTuple
	many, err := drain(t, iterable, func(few []Value) { tuple = NewTuple(few...) })
	if many != nil && err == nil {
		tuple = many.Tuple(t)
	}
	return tuple, err
}

// StableItems returns the very items of a plain tuple, or of a plain list that t may read. They must not
// be changed, nor kept while t polls.
func StableItems(t *Thread, v Value) ([]Value, bool) {
	if list, ok := ExactList(v); ok && t.MayRead(&list.Lock) {
		return list.LockedItems(), true
	} else if tuple, ok := ExactTuple(v); ok {
		return tuple.Items(), true
	}
	return nil, false
}

// ToListSimple is ToList for a caller that can neither run Python code nor wait. It may return nil.
func ToListSimple(t *Thread, v Value) *List {
	if items, ok := StableItems(t, v); ok {
		return NewList(t, items...)
	}
	switch shape := v.Shape(); shape {
	case &setType.root, &frozenSetType.root:
		if s := (*Set)(v.p); s.isStable(t) {
			return s.list(t)
		}
	case &dictType.root:
		if d := (*Dict)(v.p); t.MayRead(&d.Lock) {
			return DictKeys.list(t, d)
		}
	case &DictViewTypes[DictKeys].root, &DictViewTypes[DictValues].root, &DictViewTypes[DictItems].root:
		if view := (*DictView)(v.p); t.MayRead(&view.Dict.Lock) {
			return view.Part.list(t, view.Dict)
		}
	}
	return nil
}

// ToList is list(iterable).
func ToList(t *Thread, iterable Value) (*List, error) {
	if items, ok := ExactList(iterable); ok {
		t.AcquireToRead(&items.Lock)
		defer t.ReleaseRead(&items.Lock)
		return NewList(t, items.LockedItems()...), nil
	}
	if typ := iterable.Type(); !typ.Has(Heap) && typ.Slots().Next != nil && typ.Slots().Len == nil {
		return drainToList(t, iterable)
	} else if typ == RangeType {
		return rangeToList(t, iterable)
	}
	if s, ok := ExactStr(iterable); ok {
		list, items := MakeList(t, s.Len())
		s.FillWithChars(items)
		return list, nil
	}
	if d, ok := ExactDict(iterable); ok {
		return DictKeys.list(t, d), nil
	}
	if iterable.hasShape(&setType.root) || iterable.hasShape(&frozenSetType.root) {
		return (*Set)(iterable.p).list(t), nil
	}
	if slices.Contains(DictViewTypes[:], iterable.Type()) {
		view := (*DictView)(iterable.p)
		return view.Part.list(t, view.Dict), nil
	}
	if items, ok := Snapshot(t, iterable); ok {
		return NewList(t, items...), nil
	}
	if b, ok := AsBytes(iterable); ok && iterable.Is(BytesType) && b.Len() <= MaxItems {
		list, items := MakeList(t, b.Len())
		for i, c := range b.Bytes() {
			items[i] = SmallInt(int(c))
		}
		return list, nil
	}
	if typ := iterable.Type(); typ.Has(Heap) || typ.Slots().Len != nil {
		list := NewList(t)
		return list, list.extendByIterating(t, iterable)
	}
	return drainToList(t, iterable)
}

func rangeToList(t *Thread, v Value) (*List, error) {
	r := (*Range)(v.p)
	if !r.Start.IsSmall() || !r.Stop.IsSmall() || !r.Step.IsSmall() || !r.Length.IsSmall() {
		list := NewList(t)
		return list, list.extendByIterating(t, v)
	} else if r.Length.Small() > MaxItems || CheckAlloc(r.Length.Small(), int(wordSize)) != nil {
		return nil, NoMemory()
	}
	list, items := MakeList(t, r.Length.Small())
	for i, n, step := 0, r.Start.Small(), r.Step.Small(); i < len(items); i, n = i+1, n+step {
		items[i] = SmallInt(n)
	}
	return list, nil
}

func drainToList(t *Thread, iterable Value) (list *List, err error) {
	many, err := drain(t, iterable, func(few []Value) { list = NewList(t, few...) })
	return cmp.Or(many, list), err
}

// LengthHint is operator.length_hint(v, otherwise).
func LengthHint(t *Thread, v Value, otherwise int) (int, error) {
	if length := v.Type().Slots().Len; length != nil {
		if n, err := length(t, v); !ErrorIs(err, TypeError) {
			return n, err
		}
	}
	hint, err := CallSpecial(t, v, nameLengthHint)
	switch {
	case ErrorIs(err, TypeError), err == nil && (hint.IsNil() || hint == NotImplemented):
		return otherwise, nil
	case err != nil:
		return 0, err
	case !IsInt(hint):
		return 0, TypeError.Errorf("__length_hint__ must be an integer, not %s", hint.TypeName())
	case Sign(hint) < 0:
		return 0, ValueError.Errorf("__length_hint__() should return >= 0")
	}
	return Size(t, hint, OverflowError)
}
