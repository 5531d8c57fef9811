package host

import (
	"math"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// SharedMemoryDir holds named shared memory and semaphores.
const SharedMemoryDir = "/dev/shm"

const futexWait, futexWake = 0, 1

// AwaitChange sleeps while a word of shared memory is old, until a process calls
// AnnounceChange. It may return early.
func AwaitChange(word *atomic.Uint32, old uint32) {
	// Each error (the word differs, a signal came) is an early return.
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(old), 0, 0, 0)
}

// AnnounceChange wakes all that wait for the word.
func AnnounceChange(word *atomic.Uint32) {
	// Waking cannot fail for a mapped, aligned word.
	_, _, _ = unix.Syscall6(unix.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, math.MaxInt32, 0, 0, 0)
}
