package main

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// heapChunk is how much Go maps at a time as its heap grows.
	heapChunk = 4 << 20
	// prefaultStep is short, because mapping memory waits for it.
	prefaultStep = 512 << 10
	// Go's own timers are too coarse for pauses below this.
	coarsePause = 2 * time.Millisecond
	firstPause  = 200 * time.Microsecond
)

var heapProbe *[64]byte

// prefault fills in the pages of the heap's first limit bytes as soon as Go has mapped
// them. Otherwise the program's own thread takes a fault for each, which is a seventh
// of a short run. It changes no memory, and ends once the heap has stopped growing.
func prefault(limit uintptr) {
	heapProbe = new([64]byte)
	next := uintptr(unsafe.Pointer(heapProbe)) &^ (heapChunk - 1)
	for end, pause := next+limit, firstPause; next < end && pause < time.Second; {
		if _, _, failure := unix.RawSyscall(unix.SYS_MADVISE, next, prefaultStep, unix.MADV_POPULATE_WRITE); failure == 0 {
			next, pause = next+prefaultStep, firstPause
		} else { // not mapped yet
			sleep(pause)
			pause += pause / 8
		}
	}
}

// sleep, like prefault, hides short waits from Go's scheduler. Finding a goroutine in a system
// call would set its monitor polling every 20 µs again, on cores that threads need.
func sleep(pause time.Duration) {
	if pause >= coarsePause {
		time.Sleep(pause)
		return
	}
	interval := unix.NsecToTimespec(int64(pause))
	_, _, _ = unix.RawSyscall(unix.SYS_NANOSLEEP, uintptr(unsafe.Pointer(&interval)), 0, 0) // ending early does no harm
}
