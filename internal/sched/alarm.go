package sched

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// alarm is a descriptor that ends a thread's wait in the kernel. Go restarts
// system calls after a signal, so nothing else would. Thread.mu guards it.
type alarm struct {
	read, write   int
	open, ringing bool
}

// WakeDescriptor returns a descriptor that is readable while t is blocked and
// should poll. Call it before Block, and wait on it beside what is waited for.
func (t *Thread) WakeDescriptor() (fd int, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := &t.alarm; !a.open {
		if a.read, a.write, err = openAlarm(); err == nil {
			shared := a.write == a.read
			if a.open, a.read = true, setAside(a.read); shared {
				a.write = a.read
			} else {
				a.write = setAside(a.write)
			}
		}
	}
	return t.alarm.read, err
}

// setAside keeps a descriptor from the program, and if it can, clear of the low numbers that programs count on.
func setAside(fd int) int {
	const lowest = 32
	if moved, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, lowest); err == nil {
		_ = unix.Close(fd) // nothing was written
		fd = moved
	}
	host.Reserve(fd)
	return fd
}

func giveBack(fd int) {
	host.Unreserve(fd)
	_ = unix.Close(fd) // nothing is waiting to be written
}

// soundAlarm makes the descriptor readable if t may be waiting on it in vain.
func (t *Thread) soundAlarm() {
	a := &t.alarm
	if a.open && !a.ringing && t.blocked && t.wait.Kind != ForLock && Request(t.requests.Load())&^(handshake|dropGIL) != 0 {
		_, err := unix.Write(a.write, []byte{0: 1, 7: 0})
		a.ringing = err == nil
	}
}

func (a *alarm) silence() {
	if a.ringing {
		var count [8]byte
		_, _ = unix.Read(a.read, count[:]) // it is readable, so this cannot fail
		a.ringing = false
	}
}

func (a *alarm) close() {
	if a.open {
		giveBack(a.read)
		if a.write != a.read {
			giveBack(a.write)
		}
	}
	*a = alarm{}
}
