// Package execmem holds machine code, and is the way into it and out again.
//
// Machine code never calls Go, whose stack it would break. It returns a number
// that says what it wants, and is entered again.
package execmem

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// NumPins bounds the pointers that machine code can hold while it is out in Go.
	NumPins = 24
	// NumSlots is the number of words in a Scratch.
	NumSlots = 96
)

// Pins is where machine code leaves its pointers for the collector to find. It
// lies on the goroutine's stack, which needs no write barrier, and is all nil
// while machine code runs.
type Pins [NumPins]unsafe.Pointer

// Scratch is a thread's memory for machine code. The collector does not scan it.
type Scratch struct {
	Pins   uintptr // the address of the Pins
	Resume uintptr // where to enter after a helper
	// Words holds an exit's or a helper's values that are not pointers, in order.
	Words [NumSlots]uint64
	// Slots holds the values that have no register, and Saved the registers during a helper.
	Slots [NumSlots]uint64
	Saved [32]uint64
}

// Pages is a piece of executable memory. It is unmapped once unreachable.
type Pages struct{ memory []byte }

// Load copies code to new pages, which are never writable and executable at once.
func Load(code []byte) (*Pages, error) {
	memory, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	p := &Pages{memory}
	runtime.AddCleanup(p, func(memory []byte) { _ = unix.Munmap(memory) }, memory)
	copy(memory, code)
	return p, unix.Mprotect(memory, unix.PROT_READ|unix.PROT_EXEC)
}

// Address returns the address of the code at an offset.
func (p *Pages) Address(offset int) uintptr { return uintptr(unsafe.Pointer(&p.memory[offset])) }
