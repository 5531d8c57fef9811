package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// maxThreads lifts Go's limit of 10,000, which is fatal. Each Python thread
	// that waits in the kernel needs one.
	maxThreads = 1 << 20
	// spareProcs lets a thread that wakes run at once, while others keep every core busy.
	spareProcs = 2
)

// tuneGoRuntime fits Go's scheduler and collector to Python programs, except
// where the user has set GOMAXPROCS or GOGC.
func tuneGoRuntime() {
	debug.SetMaxThreads(maxThreads)
	if os.Getenv("GOGC") == "" {
		startPacing()
	}
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(runtime.GOMAXPROCS(0) + spareProcs)
	}
}
