package goroutine

import (
	"runtime"
	"sync/atomic"
)

var stopped atomic.Uint64

// StopAfter calls stop, which ends a goroutine that works for owner, once owner is unreachable.
func StopAfter[T any](owner *T, stop func()) {
	runtime.AddCleanup(owner, func(stop func()) {
		stop()
		stopped.Add(1)
	}, stop)
}

// EverStopped counts those calls. What such a goroutine holds outlives its owner by one of Go's collections.
func EverStopped() uint64 { return stopped.Load() }
