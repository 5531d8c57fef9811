// Package execmem holds machine code, and is the way into it and out again.
//
// Machine code keeps nothing on Go's stack. It calls Go through a routine that
// hides its return address, so Go never sees a frame that it has no record of.
package execmem

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// NumPins bounds the pointers that machine code can hold while it is out in Go.
	NumPins = 24
	// NumSlots is the number of words in a Scratch.
	NumSlots = 96

	// Above machine code's stack pointer lie how far from it the Pins are, and the address of the routine that calls Go.
	PinsDistance, CallGo = 8, 16
)

// Pins is where machine code leaves its pointers for the collector to find. It
// lies on the goroutine's stack, which needs no write barrier, and is all nil
// while machine code runs.
type Pins [NumPins]unsafe.Pointer

// Scratch is a thread's memory for machine code. The collector does not scan it.
type Scratch struct {
	// Results holds the second and third words that a call of Go has returned.
	Results [2]uint64
	// Words holds an exit's values that are not pointers, in order.
	Words [NumSlots]uint64
	// Slots holds the values that have no register, and Saved the registers during a helper.
	Slots [NumSlots]uint64
	Saved [32]uint64
}

// Pages is a piece of executable memory. It is unmapped once unreachable.
type Pages struct{ code []byte }

var loads, mapped atomic.Uint64

// nextStart spreads the starts of code over a page. Otherwise all would compete for the same few sets of the caches.
func nextStart() int {
	const line, lines, stride = 64, 64, 27
	return int(loads.Add(stride) % lines * line)
}

// nearGo suggests an address close to Go's code. Processors predict far jumps slowly: a call of Go from
// where the system would put the pages takes 5 ns longer.
func nearGo(size int) unsafe.Pointer {
	const gap, region = 256 << 20, 1 << 30
	page := uint64(unix.Getpagesize())
	whole := (uint64(size) + page - 1) &^ (page - 1)
	mapped.CompareAndSwap(0, rand.Uint64N(region/2)&^(page-1))
	address := reflect.ValueOf(nextStart).Pointer()&^uintptr(page-1) + gap + uintptr((mapped.Add(whole)-whole)%region)
	return *(*unsafe.Pointer)(unsafe.Pointer(&address))
}

// Load copies code to new pages, which are never writable and executable at once.
func Load(code []byte) (*Pages, error) {
	start := nextStart()
	size := start + len(code)
	first, err := unix.MmapPtr(-1, 0, nearGo(size), uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	memory := unsafe.Slice((*byte)(first), size)
	p := &Pages{memory[start:]}
	runtime.AddCleanup(p, func(first unsafe.Pointer) { _ = unix.MunmapPtr(first, uintptr(size)) }, first)
	copy(p.code, code)
	return p, unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC)
}

// Address returns the address of the code at an offset.
func (p *Pages) Address(offset int) uintptr { return uintptr(unsafe.Pointer(&p.code[offset])) }
