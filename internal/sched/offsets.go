package sched

import "unsafe"

// Where machine code finds a Thread's requests (32 bits), its token, and the lock word for its new objects.
const (
	RequestsOffset = unsafe.Offsetof(Thread{}.requests)
	TokenOffset    = unsafe.Offsetof(Thread{}.token)
	StampOffset    = unsafe.Offsetof(Thread{}.stamp)
)
