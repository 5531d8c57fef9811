package signals

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Count is one more than the highest signal.
const Count = 65

// Valid reports whether a program may use the signal. Go and the C libraries keep 32 to 34.
func Valid(number unix.Signal) bool {
	return 0 < number && number < 32 || 34 < number && number < Count
}

func sigaction(number unix.Signal, next, previous *action) error {
	const maskSize = 8
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(number),
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(previous)), maskSize, 0, 0)
	return asError(errno)
}

func raise(number unix.Signal) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return unix.Tgkill(unix.Getpid(), unix.Gettid(), number)
}
