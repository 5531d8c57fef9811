//go:build !amd64 || race

package execmem

import "unsafe"

// Supported reports whether this build can run machine code.
const Supported = false

// Enter is never called in this build.
func Enter(uintptr, unsafe.Pointer, unsafe.Pointer, *Pins) uint64 {
	panic("execmem: this build has no machine code")
}

// Barrier has no use in this build.
func Barrier() (flag, routine uintptr) { return 0, 0 }
