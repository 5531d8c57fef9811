//go:build !(amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan)

package blocks

import "unsafe"

const takesRuns = false

func takeRun(words int, scanned bool, run *[runLength]unsafe.Pointer) int {
	run[0] = allocate(words, scanned)
	return 1
}
