//go:build amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan

package blocks

import (
	"sync/atomic"
	"unsafe"
)

// A pool holds zeroed blocks. The collector does not know of it, and so frees
// them: it is void once a collection has begun.
type pool struct {
	run // first, for assembly
	era uint64
}

// Assembly finds a pool by shifts.
const poolShift, procShift = 5, 13

var _ [1 << poolShift][1 << procShift]byte = [unsafe.Sizeof(pool{})][unsafe.Sizeof(pools[0])]byte{}

// A P's pools are those for scanned blocks by size, then those for unscanned ones, then those for Kinds.
const (
	unscannedPools = maxWords + 1
	kindPools      = 2 * (maxWords + 1)
	poolsPerProc   = 256
	// maxProcs is how many of Go's Ps have pools.
	maxProcs = 256
	// common is how many values a Kind makes before it gets a pool.
	common = 256
)

var (
	pools       [maxProcs][poolsPerProc]pool
	kindsPooled atomic.Int64
	// era identifies the time between two collections. Go's runtime sets it to 0 when one begins.
	era eras
)

type eras struct {
	_       [64]byte // every allocation reads current, so it has a cache line to itself
	current atomic.Uint64
	_       [64]byte
	latest  atomic.Uint64
}

//go:linkname clearAtCollections crypto/internal/boring/bcache.registerCache
func clearAtCollections(word unsafe.Pointer)

func init() {
	if takesRuns = spansAreAsExpected() && procIsAsExpected(); takesRuns {
		clearAtCollections(unsafe.Pointer(&era.current))
	}
}

// takesRuns says that the runtime's records are laid out as this package expects.
var takesRuns bool

func procIsAsExpected() bool {
	defer procUnpin()
	return procPin() == runningProc()
}

// These are in assembly, which Go never preempts, so they need not pin the goroutine.
// Each goes on to its refill function if the running P's pool has no block.

func takeScanned(words int) unsafe.Pointer
func takeUnscanned(words int) unsafe.Pointer
func takeKind(k *Kind) unsafe.Pointer

var _ = []any{refillScanned, refillUnscanned, refillKind} // linters do not read assembly

func runningProc() int

// Proc returns the index of the P that runs the goroutine, which may change at once.
func Proc() int {
	if takesRuns {
		return runningProc()
	}
	return pinnedProc()
}

func refillScanned(words int) unsafe.Pointer {
	return refill(words, words, true, func() unsafe.Pointer { return allocate(words, true) })
}

func refillUnscanned(words int) unsafe.Pointer {
	return refill(unscannedPools+words, words, false, func() unsafe.Pointer { return allocate(words, false) })
}

// refillKind races with other threads, which may at worst lose a count or a pool.
func refillKind(k *Kind) unsafe.Pointer {
	if k.pool != 0 {
		return refill(k.pool, k.words, true, k.make)
	}
	if isPooled(k.words) && kindPools+kindsPooled.Load() < poolsPerProc {
		if k.made++; k.made >= common {
			if index := kindPools + int(kindsPooled.Add(1)-1); index < poolsPerProc {
				k.pool = index
			}
		}
	}
	return k.make()
}

func isPooled(words int) bool { return takesRuns && 2 <= words && words <= maxWords }

// refill returns a block, and fills a pool of the running P if it can.
func refill(index, words int, scanned bool, allocate func() unsafe.Pointer) unsafe.Pointer {
	block := allocate() // only an allocation that is not pinned can start a collection, or help one
	if !outwaitMarking() || !isPooled(words) {
		return block
	}
	if proc := procPin(); proc < maxProcs && !isMarking() {
		if era.current.Load() == 0 {
			era.current.CompareAndSwap(0, era.latest.Add(1))
		}
		pools[proc][index] = pool{takeRun(allocate(), scanned), era.current.Load()}
	}
	procUnpin()
	return block
}

// Free may let a later Words(n) return a block of at least that size, to which nothing refers any more.
func Free(block unsafe.Pointer, n int) {
	if !isPooled(n) {
		return
	}
	clear(unsafe.Slice((*unsafe.Pointer)(block), n))
	if proc := procPin(); proc < maxProcs {
		if p := &pools[proc][n]; p.era == era.current.Load() && p.era != 0 {
			p.add(block)
		}
	}
	procUnpin()
}

// chainRun links a run of blocks to last, and reports whether it could.
func chainRun(last unsafe.Pointer, words int) bool {
	if !isPooled(words) {
		return false
	}
	procPin()
	defer procUnpin()
	if isMarking() {
		return false
	}
	first := allocate(words, true)
	r := takeRun(first, true)
	for address := r.next; r.left > 0; r.left, address = r.left-1, address+uintptr(r.size) {
		*(*uintptr)(last) = address
		last = unsafe.Add(first, address-uintptr(first))
	}
	*(*uintptr)(last) = r.loose
	return true
}
