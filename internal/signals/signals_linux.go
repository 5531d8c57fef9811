package signals

import (
	"os/signal"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Count is one more than the highest signal.
const Count = 65

// Valid holds the signals that a program may use. Go and the C libraries keep 32 to 34.
const Valid = ^Set(0b111 << 31)

func sigaction(number unix.Signal, next, previous *action) error {
	const maskSize = 8
	_, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(number),
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(previous)), maskSize, 0, 0)
	if errno == 0 && next[0] == uint64(Ignore) {
		signal.Ignore(number) // or Go would give its child processes the default action
	}
	return asError(errno)
}

func raise(number unix.Signal) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	return unix.Tgkill(unix.Getpid(), unix.Gettid(), number)
}

// takePending has this thread handle a signal that is waiting for another to run. Changing its mask makes it look.
func takePending(number unix.Signal) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var previous unix.Sigset_t
	if unix.PthreadSigmask(unix.SIG_BLOCK, &unix.Sigset_t{Val: [16]uint64{uint64(SetOf(number))}}, &previous) == nil {
		_ = unix.PthreadSigmask(unix.SIG_SETMASK, &previous, nil) // it has just been valid
	}
}
