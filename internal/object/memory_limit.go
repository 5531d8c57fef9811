package object

import (
	"math/bits"
	"sync/atomic"

	"github.com/gorgon-py/gorgon/internal/host"
)

// NoMemory returns a MemoryError.
func NoMemory() error { return NewException(MemoryError) }

// MaxAlloc is the most bytes that one object may ask for. Go's out-of-memory
// error is fatal, so sizes that Python code chooses go through CheckAlloc.
const MaxAlloc = 1 << 34

// LargeAlloc is the least size that a runtime's memory limit is asked about.
const LargeAlloc = 1 << 20

// growthStep is how far a buffer may grow on one answer of the kernel's.
const growthStep = 16 << 20

// lastGranted is the last large size that CheckAlloc has passed.
var lastGranted atomic.Int64

// CheckAlloc returns a MemoryError if n items of a size are too many.
func CheckAlloc(n, size int) error {
	if high, low := bits.Mul64(uint64(n), uint64(size)); high == 0 && low < LargeAlloc {
		return nil
	}
	return checkLarge(n, size)
}

func checkLarge(n, size int) error {
	if size > 0 && (n > MaxAlloc/size || n*size >= LargeAlloc && !mayAllocate(n*size)) {
		return NoMemory()
	}
	return nil
}

func mayAllocate(size int) bool {
	return (Hooks.MayAllocate == nil || Hooks.MayAllocate(size)) && (size < growthStep || machineHas(size))
}

// machineHas asks the kernel, but not each time that a large buffer grows by a little.
func machineHas(size int) bool {
	last := int(lastGranted.Load())
	if grown := size > last && size/growthStep == last/growthStep; !grown && !host.CanAllocate(size) {
		return false
	}
	lastGranted.Store(int64(size))
	return true
}
