// Package blocks allocates small blocks of memory from Go's heap at a fraction of the
// cost of new. Each is an ordinary object to the collector, which frees it alone.
//
// Most of what new does is the same for all the neighbours in a span, so a pool
// takes a run of them at once; see pool.go and span.go.
package blocks

import "unsafe"

const (
	wordSize = 8
	// maxWords is the largest block that comes from a pool. Go lays out larger ones in another way.
	maxWords = 64
)

// Words returns n zeroed words that the collector scans.
func Words(n int) unsafe.Pointer { return takeScanned(n) }

// Bytes returns size zeroed bytes, word-aligned, that the collector does not scan.
func Bytes(size int) unsafe.Pointer { return takeUnscanned((size + wordSize - 1) / wordSize) }

// A Kind is a struct type whose values come from pools, once they have proved to be common.
type Kind struct {
	pool  int // its index among a P's, or 0
	make  func() unsafe.Pointer
	words int
	made  int
}

// KindOf returns the Kind for T, which must have a pointer among its fields.
func KindOf[T any]() Kind {
	return Kind{make: func() unsafe.Pointer { return unsafe.Pointer(new(T)) }, words: int(unsafe.Sizeof(*(*T)(nil)) / wordSize)}
}

// New returns a zero value of the type.
func (k *Kind) New() unsafe.Pointer { return takeKind(k) }

// Chain returns the first of some blocks of n words that the collector scans. The
// first word of each points to the next, or is nil, and the others are zero.
func Chain(n int) unsafe.Pointer {
	first := allocate(n, true)
	if !outwaitMarking() || !chainRun(first, n) {
		const singles = 16
		last := first
		for range singles {
			*(*unsafe.Pointer)(last) = allocate(n, true)
			last = *(*unsafe.Pointer)(last)
		}
	}
	return first
}

// allocate is not inlined, so that its result is never on a stack.
//
//go:noinline
func allocate(words int, scanned bool) unsafe.Pointer {
	if scanned {
		return unsafe.Pointer(unsafe.SliceData(make([]unsafe.Pointer, words)))
	}
	return unsafe.Pointer(unsafe.SliceData(make([]uint64, words)))
}
