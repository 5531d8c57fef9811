//go:build !race

package execmem

import (
	"reflect"
	"unsafe"
)

// Supported reports whether this build can run machine code. The race detector would not see into it.
const Supported = true

// Enter runs the machine code at an address until it returns a request.
//
//go:noescape
func Enter(code uintptr, thread, registers unsafe.Pointer, pins *Pins) (request uint64)

// Go's runtime promises to keep both of these (go.dev/issue/67401).

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier uint32

//go:linkname gcWriteBarrier2 runtime.gcWriteBarrier2
func gcWriteBarrier2()

// Barrier returns the addresses of the flag that says that the collector is
// marking, and of the routine that then records a store.
func Barrier() (flag, routine uintptr) {
	return uintptr(unsafe.Pointer(&writeBarrier)), reflect.ValueOf(gcWriteBarrier2).Pointer()
}
