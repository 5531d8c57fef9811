// Package scratch lends out temporary slices. Growing a fresh one for each call
// costs several times what the final result does.
package scratch

import (
	"slices"
	"sync"
	"unsafe"
)

// A Pool lends slices of T. Its zero value is ready, and the collector empties it when it is idle.
type Pool[T any] struct {
	// Inert says that T holds no pointers, so that a returned slice need not be cleared.
	Inert bool
	idle  sync.Pool
}

// A Loan is a slice from a Pool. Items must be its longest extent when it is returned.
type Loan[T any] struct {
	Items []T
	pool  *Pool[T]
}

// mostKept bounds the bytes of a slice that waits to be lent again.
const mostKept = 16 << 20

// Bytes lends buffers for text.
var Bytes = Pool[byte]{Inert: true}

// Borrow returns an empty slice. A caller that fails need not return it.
func (p *Pool[T]) Borrow() *Loan[T] {
	if loan, ok := p.idle.Get().(*Loan[T]); ok {
		return loan
	}
	return &Loan[T]{make([]T, 0, 64), p}
}

// BorrowSized returns a slice of n items, which are arbitrary if T is inert.
func (p *Pool[T]) BorrowSized(n int) *Loan[T] {
	loan := p.Borrow()
	loan.Items = slices.Grow(loan.Items, n)[:n]
	return loan
}

// Add appends an item.
func (l *Loan[T]) Add(item T) { l.Items = append(l.Items, item) }

// Return ends the loan. Nothing may refer to Items afterwards.
func (l *Loan[T]) Return() {
	var item T
	if uintptr(cap(l.Items))*unsafe.Sizeof(item) > mostKept {
		return
	}
	if !l.pool.Inert {
		clear(l.Items)
	}
	l.Items = l.Items[:0]
	l.pool.idle.Put(l)
}
