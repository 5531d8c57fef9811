// Package goroutine tells goroutines apart, so that a call from Go to Python can
// find the Python thread that its goroutine is already inside. It also runs and ends helper goroutines.
package goroutine

// ID returns a number that is not 0 and that no other live goroutine has: the
// address of Go's own record of it, which never moves.
func ID() uintptr
