package collection

import "github.com/gorgon-py/gorgon/internal/object"

// ArrayType is set by the module array.
var ArrayType *object.Type

// DequeRuns is set by the module collections. It is object.StableItems for a deque, whose items lie in two runs.
var DequeRuns func(t *object.Thread, v object.Value) (first, second []object.Value, ok bool)

// A Cursor walks over an iterable, with no iterator object if it is a list or a tuple.
type Cursor struct {
	items    []object.Value
	list     *object.List
	iterator object.Value
	index    int
	numbers  bool // the iterator is the cursor's own, and gives plain numbers

	// Ahead may change between items.
	Ahead        object.Ahead
	batch        [16]object.Value
	taken, count int // of the batch
	ended        bool
	failure      error // follows the batch
}

// Open starts at the first item of an iterable.
func (c *Cursor) Open(t *object.Thread, iterable object.Value) (err error) {
	if list, ok := object.ExactList(iterable); ok {
		c.list = list
	} else if tuple, ok := object.ExactTuple(iterable); ok {
		c.items = tuple.Items()
	} else {
		c.iterator, err = object.Iter(t, iterable)
		c.numbers = iterable.Is(object.RangeType) || iterable.Type() == ArrayType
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

// Next returns the next item, or Nil at the end or with an error.
func (c *Cursor) Next(t *object.Thread) (item object.Value, err error) {
	i := c.index
	if c.index++; i < len(c.items) {
		return c.items[i], nil
	}
	if c.taken < c.count {
		c.taken++
		return c.batch[c.taken-1], nil
	}
	if c.list != nil && i&pollMask != pollMask {
		if item = c.list.Peek(i); !item.IsNil() {
			return item, nil
		}
	}
	return c.fetch(t, i)
}

func (c *Cursor) fetch(t *object.Thread, i int) (item object.Value, err error) {
	if c.ended {
		return object.Nil, c.failure
	}
	switch err = t.Poll(); {
	case err != nil:
	case c.list != nil:
		item = c.list.Get(i)
	case c.iterator.IsNil():
	case c.Ahead != object.NotAhead && object.IsGenerator(c.iterator):
		c.count, c.ended, c.failure = object.NextAhead(t, c.iterator, c.Ahead, c.batch[:])
		c.taken = 0
		return c.Next(t)
	case c.numbers && c.Ahead != object.NotAhead && c.refill(t):
		return c.Next(t)
	default:
		if item, err = object.Next(t, c.iterator); err != nil {
			item = object.Nil
		}
	}
	return item, err
}

// refill takes a batch of immediate numbers, whose consumer runs no Python code that could change what follows.
func (c *Cursor) refill(t *object.Thread) bool {
	room := t.Push(len(c.batch))
	c.taken, c.count = 0, copy(c.batch[:], room[:object.Fill(t, c.iterator, room)])
	t.Pop(room[:c.count])
	c.numbers = c.count > 0
	return c.numbers
}

// Exhausted reports whether it is known that no item is left.
func (c *Cursor) Exhausted() bool {
	if c.list != nil {
		return c.index >= c.list.Len()
	}
	return c.iterator.IsNil() && c.index >= len(c.items)
}

// OpenItems starts at the first of items.
func (c *Cursor) OpenItems(items []object.Value) { c.items = items }

// Rest returns the items that are left in a list, tuple or snapshot. Those of a list must be read
// as Peek reads them.
func (c *Cursor) Rest() []object.Value {
	items := c.items
	if c.list != nil {
		items = c.list.LockedItems()
	}
	return items[min(c.index, len(items)):]
}

// Skip passes over n of Rest.
func (c *Cursor) Skip(n int) { c.index += n }

// TakeSmall passes over the immediate ints that come next in a list, tuple or snapshot, and
// returns their sum. It takes only ints so small that the sum cannot overflow.
func (c *Cursor) TakeSmall() (sum int) {
	items, i := c.Rest(), 0
	for ; i < len(items); i++ {
		n := (*object.Field)(&items[i]).Load().Small()
		if n != int(int32(n)) { // so too for anything but an immediate int
			break
		}
		sum += n
	}
	c.index += i
	return sum
}
