package sandbox

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

const bytesReadable = unix.TIOCINQ // FIONREAD

// EventFD and TimerFD share these two flags with open.
func (h *Host) addWaiting(flags int, open func(flags int) (int, error)) (int, error) {
	fd, err := open(flags | unix.O_CLOEXEC)
	if err != nil {
		return -1, err
	}
	return h.install(waitingFile(fd, flags&unix.O_NONBLOCK == 0), 0, flags&unix.O_CLOEXEC == 0)
}

func (h *Host) EventFD(initial uint, flags int) (int, error) {
	return h.addWaiting(flags, func(flags int) (int, error) { return system.EventFD(initial, flags) })
}

func (h *Host) TimerFD(clock, flags int) (int, error) {
	if clock != unix.CLOCK_REALTIME && clock != unix.CLOCK_MONOTONIC && clock != unix.CLOCK_BOOTTIME {
		return -1, unix.EPERM
	}
	return h.addWaiting(flags, func(flags int) (int, error) { return system.TimerFD(clock, flags) })
}

func (h *Host) SetTimer(fd, flags int, setting *unix.ItimerSpec) (unix.ItimerSpec, error) {
	return getReal(h, fd, func(f *file) (unix.ItimerSpec, error) { return system.SetTimer(f.fd, flags, setting) })
}

func (h *Host) Epoll() (int, error) {
	return h.addWaiting(unix.O_CLOEXEC, func(int) (int, error) { return system.Epoll() })
}

// EpollControl has events carry the sandbox's number for the descriptor.
func (h *Host) EpollControl(epoll, operation, fd int, events uint32) error {
	return h.do(epoll, func(set *file) error {
		return h.do(fd, func(f *file) error {
			if f.stream != nil {
				return unix.EPERM
			}
			f.demand()
			return unix.EpollCtl(set.fd, operation, f.fd, &unix.EpollEvent{Events: events &^ unix.EPOLLWAKEUP, Fd: int32(fd)})
		})
	})
}

func (h *Host) EpollEvents(epoll int, events []unix.EpollEvent) (int, error) {
	return getReal(h, epoll, func(f *file) (int, error) { return system.EpollEvents(f.fd, events) })
}

// A file in memory would escape the memory limit.
func (h *Host) MemoryFD(string, int) (int, error) { return -1, unix.EPERM }

// The standard library falls back on read and write when these three are missing.

func (h *Host) Splice(int, *int64, int, *int64, int, int) (int, error) { return 0, unix.ENOSYS }
func (h *Host) CopyRange(int, *int64, int, *int64, int) (int, error)   { return 0, unix.ENOSYS }
func (h *Host) Sendfile(int, int, *int64, int) (int, error)            { return 0, unix.ENOSYS }

func (h *Host) Affinity(pid int) (unix.CPUSet, error) {
	if pid != 0 {
		return unix.CPUSet{}, unix.EPERM
	}
	return system.Affinity(0)
}

func (h *Host) Attribute(host.Target, string, []byte) (int, error)  { return 0, unix.ENOTSUP }
func (h *Host) AttributeNames(host.Target, []byte) (int, error)     { return 0, unix.ENOTSUP }
func (h *Host) SetAttribute(host.Target, string, []byte, int) error { return unix.ENOTSUP }
func (h *Host) RemoveAttribute(host.Target, string) error           { return unix.ENOTSUP }
