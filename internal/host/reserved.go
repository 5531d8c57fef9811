package host

import (
	"slices"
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
	// A package that reads a file as it starts, as x/sys/cpu does on arm64, has already opened the poller further down.
	for fd := range slices.Max(append(places, first)) + 1 {
		if !slices.Contains(fillers, fd) && isPoller(fd) {
			Reserve(fd)
		}
	}
	closeAll(fillers)
}

// isPoller holds at start-up, when what closes on exec cannot have been inherited.
// Go also keeps a control group's files open, but copes with losing them.
func isPoller(fd int) bool {
	var info unix.Stat_t
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
	return err == nil && flags&unix.FD_CLOEXEC != 0 && unix.Fstat(fd, &info) == nil && info.Mode&unix.S_IFMT != unix.S_IFREG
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
