package ssa

// An Arena hands out zeroed memory that is all given up at once. Compiling would
// otherwise spend most of its time in Go's allocator and collector.
type Arena[T any] struct {
	chunks [][]T // each as long as what has been taken of it
	at     int
}

const arenaChunk = 512

// Take returns n items. Appending to them leaves the arena.
func (a *Arena[T]) Take(n int) []T {
	for ; a.at < len(a.chunks) && cap(a.chunks[a.at])-len(a.chunks[a.at]) < n; a.at++ {
	}
	if a.at == len(a.chunks) {
		a.chunks = append(a.chunks, make([]T, 0, max(n, arenaChunk)))
	}
	chunk := &a.chunks[a.at]
	*chunk = (*chunk)[:len(*chunk)+n]
	return (*chunk)[len(*chunk)-n : len(*chunk) : len(*chunk)]
}

// New returns one item.
func (a *Arena[T]) New(item T) *T {
	p := &a.Take(1)[0]
	*p = item
	return p
}

// Copy returns a copy of items.
func (a *Arena[T]) Copy(items []T) []T { return append(a.Take(len(items))[:0], items...) }

// Reset takes everything back.
func (a *Arena[T]) Reset() {
	for i, chunk := range a.chunks {
		clear(chunk)
		a.chunks[i] = chunk[:0]
	}
	a.at = 0
}
