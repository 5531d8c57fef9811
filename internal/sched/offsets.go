package sched

import "unsafe"

// Where machine code finds a Thread's requests (32 bits), its token, the lock word for its new objects,
// and the NumRetired tokens that it knows to be retired.
const (
	RequestsOffset = unsafe.Offsetof(Thread{}.requests)
	TokenOffset    = unsafe.Offsetof(Thread{}.token)
	RetiredOffset  = unsafe.Offsetof(Thread{}.retired)
	StampOffset    = unsafe.Offsetof(Thread{}.stamp)
)
