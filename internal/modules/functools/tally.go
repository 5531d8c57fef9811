package functools

import (
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/object"
)

// A tally is a count that threads add to without getting in each other's way.
type tally struct {
	owners object.Word
	others atomic.Pointer[stripes]
}

// stripes has a cache line for each of a few threads.
type stripes [8]struct {
	n atomic.Int64
	_ [56]byte
}

// add counts one, with no atomic addition if t owns lock. It returns the part of the count that it has added to.
func (c *tally) add(t *object.Thread, lock *object.Lock) int {
	if t.Owns(lock) {
		c.owners.Store(c.owners.Load() + 1)
		return c.owners.Load()
	}
	if c.others.Load() == nil {
		c.others.CompareAndSwap(nil, new(stripes))
	}
	others := c.others.Load()
	return int(others[t.Ident%uint64(len(others))].n.Add(1))
}

func (c *tally) total() object.Value {
	n := c.owners.Load()
	if others := c.others.Load(); others != nil {
		for i := range others {
			n += int(others[i].n.Load())
		}
	}
	return object.Int(n)
}

func (c *tally) reset() {
	c.owners.Store(0)
	if others := c.others.Load(); others != nil {
		for i := range others {
			others[i].n.Store(0)
		}
	}
}
