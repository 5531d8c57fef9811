package io

import "github.com/gorgon-py/gorgon/internal/scratch"

// A room is the memory of a buffer. A stream that closes hands it on to the next, which finds it in the cache.
type room struct {
	loan *scratch.Loan[byte]
	// exposed is set once Python code has seen the memory, which is then never used again.
	exposed bool
}

var rooms = scratch.Pool[byte]{Inert: true}

// take returns an empty slice with a capacity of size, in place of the one before.
func (r *room) take(size int) []byte { return r.grow(nil, size)[:0:size] }

// grow returns a copy of data with a capacity of at least size.
func (r *room) grow(data []byte, size int) []byte {
	if r.exposed {
		return append(make([]byte, 0, size), data...)
	} else if r.loan == nil {
		r.loan = rooms.Borrow()
	}
	if cap(r.loan.Items) < size {
		r.loan.Items = make([]byte, 0, size)
	}
	return append(r.loan.Items, data...)
}

// release ends the use of the memory.
func (r *room) release() {
	if r.loan != nil && !r.exposed {
		r.loan.Return()
	}
	r.loan = nil
}
