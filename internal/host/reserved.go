package host

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// reserved holds the descriptors that Go and the scheduler own. A program that
// closed one, as a daemon closes all, would crash the process.
var reserved sync.Map

// Reserve keeps OS from closing, replacing or listing fd, until Unreserve.
func Reserve(fd int) { reserved.Store(fd, true) }

// Unreserve must precede the closing of a reserved descriptor.
func Unreserve(fd int) { reserved.Delete(fd) }

func isReserved(fd int) bool {
	_, found := reserved.Load(fd)
	return found
}

// StartPoller makes Go open its poller now, away from the low descriptors that
// programs count on. Otherwise it does so for its first timer, and dies if none
// is free. A command calls this before it starts anything else.
func StartPoller() {
	// Growing the kernel's table beyond its first 64 entries takes milliseconds.
	const first, count = 60, 2
	var fillers, places []int
	for fd, err := unix.Open("/", unix.O_RDONLY, 0); err == nil; fd, err = unix.Dup(fd) {
		if fd < first {
			fillers = append(fillers, fd)
		} else if places = append(places, fd); len(places) == count {
			break
		}
	}
	for len(places) < count && len(fillers) > 0 {
		places, fillers = append(places, fillers[len(fillers)-1]), fillers[:len(fillers)-1]
	}
	closeAll(places)
	time.AfterFunc(time.Hour, func() {}).Stop()
	for _, fd := range places {
		if _, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil {
			Reserve(fd)
		}
	}
	closeAll(fillers)
}

func closeAll(fds []int) {
	for _, fd := range fds {
		_ = unix.Close(fd) // nothing was written
	}
}

func (OS) Close(fd int) error {
	if isReserved(fd) {
		return unix.EBADF
	}
	return unix.Close(fd)
}

func (OS) Dup2(fd, target int, inheritable bool) error {
	switch {
	case isReserved(target):
		return unix.EBUSY
	case inheritable:
		return unix.Dup2(fd, target)
	}
	return dup2ClosingOnExec(fd, target)
}
