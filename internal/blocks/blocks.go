// Package blocks allocates small blocks of memory from Go's heap at about half the
// cost of new. Each is an ordinary object to the collector, which frees it alone.
//
// Most of what new does is the same for all the neighbours in a span, so a pool
// takes a run of them at once; see span.go.
package blocks

import "unsafe"

const (
	wordSize = 8
	// maxWords is the largest block that comes from a pool. Go lays out larger ones in another way.
	maxWords = 64
	// runLength is the most blocks that a pool holds.
	runLength = 64
	// maxProcs is how many of Go's Ps have pools.
	maxProcs = 256
)

// A pool holds zeroed blocks of one size. They are taken from the end.
type pool struct {
	count  int
	blocks [runLength]unsafe.Pointer
}

func (p *pool) hasSome() bool { return p != nil && p.count > 0 }

func (p *pool) take() unsafe.Pointer {
	p.count--
	slot := &p.blocks[uint(p.count)%runLength]
	block := *slot
	*slot = nil
	return block
}

// emptyPool returns the pool in a place, which it makes if need be, or nil if that has blocks.
func emptyPool(place **pool) *pool {
	if *place == nil {
		*place = new(pool)
	} else if (*place).hasSome() {
		return nil
	}
	return *place
}

// pools holds a P's pools: by size, those that the collector scans and then those that it does not.
type pools [2 * (maxWords + 1)]*pool

var poolsByProc [maxProcs]pools

// Words returns n zeroed words that the collector scans.
func Words(n int) unsafe.Pointer { return take(n, true) }

// Bytes returns size zeroed bytes, word-aligned, that the collector does not scan.
func Bytes(size int) unsafe.Pointer { return take((size+wordSize-1)/wordSize, false) }

func take(words int, scanned bool) unsafe.Pointer {
	if !takesRuns || uint(words-2) > maxWords-2 {
		if isMarking() {
			outwaitMarking()
		}
		return allocate(words, scanned)
	}
	if p := *poolFor(procPin(), words, scanned); p.hasSome() {
		block := p.take()
		procUnpin()
		return block
	}
	procUnpin()
	return refill(words, scanned)
}

// Free lets the next Words(n) return a block of at least that size, to which nothing refers any more.
func Free(block unsafe.Pointer, n int) {
	if !takesRuns || uint(n-2) > maxWords-2 {
		return
	}
	clear(unsafe.Slice((*unsafe.Pointer)(block), n))
	if p := *poolFor(procPin(), n, true); p != nil && p.count < runLength {
		p.blocks[p.count] = block
		p.count++
	}
	procUnpin()
}

var noPool *pool

func poolFor(proc, words int, scanned bool) **pool {
	if uint(proc) >= maxProcs {
		return &noPool
	} else if !scanned {
		words += maxWords + 1
	}
	return &poolsByProc[proc][words]
}

// refill returns a block, and fills the running P's pool if it can.
func refill(words int, scanned bool) unsafe.Pointer {
	block := allocate(words, scanned) // only an allocation that is not pinned can start a collection, or help one
	if !outwaitMarking() {
		return block
	}
	if place := poolFor(procPin(), words, scanned); place != &noPool {
		if p := emptyPool(place); p != nil {
			p.count = takeRun(allocate(words, scanned), scanned, &p.blocks)
		}
	}
	procUnpin()
	return block
}

// Chain returns the first of some blocks of n words that the collector scans. The
// first word of each points to the next, or is nil, and the others are zero.
func Chain(n int) unsafe.Pointer {
	first := allocate(n, true)
	if !outwaitMarking() || !takesRuns || n < 2 || n > maxWords {
		last := first
		for range runLength / 4 {
			*(*unsafe.Pointer)(last) = allocate(n, true)
			last = *(*unsafe.Pointer)(last)
		}
		return first
	}
	var run [runLength]unsafe.Pointer
	procPin()
	count := takeRun(allocate(n, true), true, &run)
	for i := 1; i < count; i++ { // there are several only if the collector is not marking
		*(*uintptr)(run[i]) = uintptr(run[i-1])
	}
	*(*unsafe.Pointer)(first) = run[count-1]
	procUnpin()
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
