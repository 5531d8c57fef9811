//go:build !(amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan)

package blocks

import "unsafe"

func takeScanned(words int) unsafe.Pointer {
	outwaitMarking()
	return allocate(words, true)
}

func takeUnscanned(words int) unsafe.Pointer {
	outwaitMarking()
	return allocate(words, false)
}

func takeKind(k *Kind) unsafe.Pointer { return k.make() }

// Proc returns the index of the P that runs the goroutine, which may change at once.
func Proc() int { return pinnedProc() }

// Free does nothing where there are no pools.
func Free(unsafe.Pointer, int) {}

func chainRun(unsafe.Pointer, int) bool { return false }
