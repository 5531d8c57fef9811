package blocks

import _ "unsafe" // for go:linkname

// Go's runtime promises to keep all that this package links to (go.dev/issue/67401).

// procPin keeps the goroutine on its P, whose index it returns, and the collector in its phase.
//
//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier uint32

func isMarking() bool { return writeBarrier != 0 }

func pinnedProc() int {
	proc := procPin()
	procUnpin()
	return proc
}
