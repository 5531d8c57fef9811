package collection

import "unsafe"

// Where machine code finds a Counter's lock, and the number that comes next.
const (
	CounterLockOffset = unsafe.Offsetof(Counter{}.lock)
	CounterNextOffset = unsafe.Offsetof(Counter{}.next)
)
