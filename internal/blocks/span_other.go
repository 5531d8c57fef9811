//go:build !(amd64 && !go1.27 && goexperiment.greenteagc && !race && !asan && !msan)

package blocks

import "unsafe"

const takesRuns = false

func takeRun(first unsafe.Pointer, _ bool, run *[runLength]unsafe.Pointer) int {
	run[0] = first
	return 1
}
