package collection

import "github.com/gorgon-py/gorgon/internal/object"

// A Counter gives each number of an arithmetic progression once, however many threads ask.
type Counter struct {
	lock object.Lock
	next object.Field
	Step object.Value
}

// Init starts a counter that nobody else sees yet.
func (c *Counter) Init(t *object.Thread, start, step object.Value) {
	c.lock, c.next, c.Step = t.NewLock(), object.FieldOf(start), step
}

// Peek returns the number that comes next.
func (c *Counter) Peek() object.Value { return c.next.Load() }

// Next takes the number that comes next.
func (c *Counter) Next(t *object.Thread) (object.Value, error) {
	t.Acquire(&c.lock)
	for {
		n := c.next.Load()
		if n.IsSmall() && c.Step.IsSmall() {
			c.next.Store(object.Int(n.Small() + c.Step.Small()))
			t.Release(&c.lock)
			return n, nil
		}
		t.Release(&c.lock)
		after, err := object.Binary(t, n, c.Step, object.Add)
		if err != nil {
			return object.Nil, err
		}
		if t.Acquire(&c.lock); c.next.Load() == n {
			c.next.Store(after)
			t.Release(&c.lock)
			return n, nil
		}
	}
}

// Fill is Next for as many immediate ints as fit.
func (c *Counter) Fill(t *object.Thread, into []object.Value) (n int) {
	t.Acquire(&c.lock)
	next := c.next.Load()
	for ; n < len(into) && next.IsSmall() && c.Step.IsSmall(); n++ {
		into[n], next = next, object.Int(next.Small()+c.Step.Small())
	}
	c.next.Store(next)
	t.Release(&c.lock)
	return n
}

// PairsAsTuples derives a Next slot from a NextPair slot.
func PairsAsTuples(nextPair func(*object.Thread, object.Value) (a, b object.Value, err error)) object.UnaryFunc {
	return func(t *object.Thread, v object.Value) (object.Value, error) {
		a, b, err := nextPair(t, v)
		if err != nil || b.IsNil() {
			return a, err
		}
		return object.NewPair(a, b), nil
	}
}
