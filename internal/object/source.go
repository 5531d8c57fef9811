package object

// A Source is where a built-in iterator gets its items. It needs no iterator object for a list or a
// tuple. Threads that share one may see an item twice or miss one.
type Source struct {
	of    Field // a list, a tuple or an iterator; Nil once dropped
	index Word
}

// Open starts at the first item of an iterable.
func (s *Source) Open(t *Thread, iterable Value) (err error) {
	if shape := iterable.Shape(); shape != &listType.root && shape != &tupleType.root {
		if iterable, err = Iter(t, iterable); err != nil {
			return err
		}
	}
	s.Follow(iterable)
	return nil
}

// Follow is Open for a list, a tuple or what Iter has returned.
func (s *Source) Follow(v Value) {
	s.index.Store(0)
	s.of.Store(v)
}

// FromValue is Open, so that a Source can be a built-in's parameter.
func (s *Source) FromValue(t *Thread, iterable Value, _ string) error { return s.Open(t, iterable) }

// Drop ends the items.
func (s *Source) Drop() { s.of.Store(Nil) }

// Followed returns the list, tuple or iterator, or Nil.
func (s *Source) Followed() Value { return s.of.Load() }

// IsOpen reports whether there may be more items.
func (s *Source) IsOpen() bool { return !s.of.Load().IsNil() }

// Next returns the next item, or Nil at the end or with an error.
func (s *Source) Next(t *Thread) (item Value, err error) {
	of, i := s.of.Load(), s.index.Load()
	if of.IsNil() {
		return Nil, nil
	}
	switch shape := (*Header)(of.p).shape.Load(); shape {
	case &listType.root:
		if item = (*List)(of.p).Peek(i); item.IsNil() {
			item = (*List)(of.p).Get(i)
		}
	case &tupleType.root:
		item = (*Tuple)(of.p).Get(i)
	default:
		// This is Next, written out: iterators nest deeply, and each call shows.
		next := shape.Type.Slots().Next
		if next == nil || t.nesting >= maxNesting {
			item, err = Advance(t, of)
		} else {
			t.nesting++
			item, err = next(t, of)
			t.nesting--
		}
		if err != nil {
			return Nil, unlessStop(err)
		}
		return item, nil
	}
	if item.IsNil() {
		s.Drop()
	}
	s.index.Store(i + 1)
	return item, nil
}

// Take is Next for a source that follows the iterator of a list. It returns Nil for any other, or at the end.
func (s *Source) Take() Value {
	if of := s.of.Load(); !of.IsNil() && of.hasShape(&ListIteratorType.root) {
		return (*SeqIterator)(of.p).takeFromList()
	}
	return Nil
}

// NextOrDrop is Next, but also drops an iterator that ends or fails.
func (s *Source) NextOrDrop(t *Thread) (Value, error) {
	item, err := s.Next(t)
	if item.IsNil() {
		s.Drop()
	}
	return item, err
}

// NextPair is Next for a caller that unpacks two values, as the function of that name is.
func (s *Source) NextPair(t *Thread) (a, b Value, err error) {
	if of := s.of.Load(); !of.IsNil() && !of.hasShape(&listType.root) && of.Type().Slots().NextPair != nil {
		return NextPair(t, of)
	}
	a, err = s.Next(t)
	return a, Nil, err
}

// Fill is the function of that name.
func (s *Source) Fill(t *Thread, into []Value) (n int) {
	switch of, i := s.of.Load(), s.index.Load(); {
	case of.IsNil():
	case of.hasShape(&listType.root), of.hasShape(&tupleType.root):
		n = copyItems(into, of, i)
		s.index.Store(i + n)
	default:
		n = Fill(t, of, into)
	}
	return n
}

// Fill stores an iterator's next items for as long as that runs no Python code, and returns how
// many. It may stop sooner, so only Next can tell that there are no more.
func Fill(t *Thread, it Value, into []Value) (n int) {
	typ := it.Type()
	if fill := typ.Slots().Fill; fill != nil && !typ.Has(Heap) && t.nesting < maxNesting {
		t.nesting++
		n = fill(t, it, into)
		t.nesting--
	}
	return n
}

// copyItems copies the items of a list or a tuple from an index, and returns how many.
func copyItems(into []Value, seq Value, from int) int {
	items := itemsFrom(seq, from)
	n := min(len(into), len(items))
	for i := range n {
		item := (*Field)(&items[i]).Load()
		if item.IsNil() {
			return i
		}
		into[i] = item
	}
	return n
}

func unlessStop(err error) error {
	if ErrorIs(err, StopIteration) {
		return nil
	}
	return err
}

// ItemsOf returns those of a list or a tuple, to be read as Peek reads them unless the thread owns it.
func ItemsOf(seq Value) []Value {
	if seq.hasKind(kindTuple) {
		return (*Tuple)(seq.p).Items()
	}
	return (*List)(seq.p).LockedItems()
}

func itemsFrom(seq Value, from int) []Value {
	items := ItemsOf(seq)
	if uint(from) >= uint(len(items)) {
		return nil
	}
	return items[from:]
}

// ItemsAhead returns what an iterator of a list or a tuple has yet to give, to be read as Peek reads it. For any other it returns nothing.
func ItemsAhead(iterator Value) (*SeqIterator, []Value) {
	if iterator.hasShape(&ListIteratorType.root) || iterator.hasShape(&TupleIteratorType.root) {
		it := (*SeqIterator)(iterator.p)
		if seq := it.Seq.Load(); !seq.IsNil() {
			return it, itemsFrom(seq, it.Index.Load())
		}
	}
	return nil, nil
}
