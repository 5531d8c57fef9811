package collection

import "github.com/gorgon-py/gorgon/internal/object"

// ArrayType and MapType are set by their modules.
var ArrayType, MapType *object.Type

// MapNumbers is set with MapType. It is object.Fill for a map, but gives only immediate numbers.
var MapNumbers func(t *object.Thread, v object.Value, into []object.Value) int

// DequeRuns is set by the module collections. It is object.StableItems for a deque, whose items lie in two runs.
var DequeRuns func(t *object.Thread, v object.Value) (first, second []object.Value, ok bool)

// A Cursor walks over an iterable, with no iterator object if it is a list or a tuple. If Ahead is
// ever set, Close must follow, in stack order.
type Cursor struct {
	items    []object.Value // of a tuple, a snapshot or a batch
	list     *object.List
	iterator object.Value
	index    int

	room    []object.Value // on the value stack, as far as batches have used it
	failure error          // follows the last batch
	numbers bool           // the iterator can give runs of plain numbers
	// Ahead may change between items.
	Ahead object.Ahead
}

const batchSize = 64

// Open starts at the first item of an iterable.
func (c *Cursor) Open(t *object.Thread, iterable object.Value) (err error) {
	if list, ok := object.ExactList(iterable); ok {
		c.list = list
	} else if tuple, ok := object.ExactTuple(iterable); ok {
		c.items = tuple.Items()
	} else if object.IsGenerator(iterable) {
		c.iterator = iterable
	} else {
		c.iterator, err = object.Iter(t, iterable)
		c.numbers = iterable.Is(object.RangeType) || iterable.Is(object.BytesType) || iterable.Type() == ArrayType || iterable.Type() == MapType
	}
	return err
}

// OpenSnapshot is Open, but sees a dict, view, set or deque as it was at one moment.
func (c *Cursor) OpenSnapshot(t *object.Thread, iterable object.Value) error {
	if take := iterable.Type().Slots().Snapshot; take != nil && !object.IsStr(iterable) {
		c.items = take(t, iterable)
		return nil
	}
	return c.Open(t, iterable)
}

// OpenItems starts at the first of items.
func (c *Cursor) OpenItems(items []object.Value) { c.items = items }

// Hold shows the iterator to a search for garbage. It returns two words of the value stack, of which the second is the caller's.
func (c *Cursor) Hold(t *object.Thread) []object.Value {
	held := t.Push(2)
	held[0] = c.iterator
	return held
}

// Close frees the room of batches.
func (c *Cursor) Close(t *object.Thread) {
	if c.room != nil {
		t.Pop(c.room)
	}
}

// Next returns the next item, or Nil at the end or with an error.
func (c *Cursor) Next(t *object.Thread) (object.Value, error) {
	if i := c.index; i < len(c.items) {
		c.index++
		return c.items[i], nil
	} else if c.list != nil && i&pollMask != pollMask {
		if item := c.list.Peek(i); !item.IsNil() {
			c.index++
			return item, nil
		}
	}
	return c.fetch(t)
}

func (c *Cursor) fetch(t *object.Thread) (item object.Value, err error) {
	if c.list == nil && c.iterator.IsNil() {
		return object.Nil, c.failure
	}
	switch err = t.Poll(); {
	case err != nil:
	case c.list != nil:
		item = c.list.Get(c.index)
		c.index++
	case c.Ahead != object.NotAhead && c.Refill(t):
		return c.Next(t)
	default:
		if item, err = object.Next(t, c.iterator); err != nil {
			item = object.Nil
		}
	}
	return item, err
}

// Refill takes the next batch if Rest is empty and Ahead allows, and reports whether it has. It does not poll.
func (c *Cursor) Refill(t *object.Thread) bool {
	if c.Ahead == object.NotAhead || c.iterator.IsNil() || c.index < len(c.items) || !c.numbers && !object.IsGenerator(c.iterator) {
		return false
	}
	if c.room == nil {
		c.room = t.Push(batchSize)[:0]
	}
	n, ended, room := 0, false, c.room[:batchSize]
	fill := object.Fill
	if c.iterator.Type() == MapType {
		fill = MapNumbers
	}
	if !c.numbers {
		n, ended, c.failure = object.Generators.RunAhead(t, c.iterator, c.Ahead, room)
	} else if n = fill(t, c.iterator, room); n == 0 {
		c.numbers = false
		return false
	}
	if c.items, c.index, c.room = room[:n], 0, room[:max(n, len(c.room))]; ended {
		c.iterator = object.Nil
	}
	return true
}

// Exhausted reports whether it is known that no item is left, and no error.
func (c *Cursor) Exhausted() bool {
	return c.iterator.IsNil() && c.failure == nil && len(c.Rest()) == 0
}

// Rest returns the items that are left in a list, tuple, snapshot or batch. Those of a list must be
// read as Peek reads them.
func (c *Cursor) Rest() []object.Value {
	items := c.items
	if c.list != nil {
		items = c.list.LockedItems()
	}
	return items[min(c.index, len(items)):]
}

// Skip passes over n of Rest.
func (c *Cursor) Skip(n int) { c.index += n }
