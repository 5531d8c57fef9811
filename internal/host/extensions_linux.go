package host

import "golang.org/x/sys/unix"

// Extensions is what only Linux has.
type Extensions interface {
	Administration

	// These take their flags as they are, O_CLOEXEC included.
	EventFD(initial uint, flags int) (fd int, err error)
	MemoryFD(name string, flags int) (fd int, err error)
	TimerFD(clock, flags int) (fd int, err error)

	// SetTimer only reads the timer if setting is nil.
	SetTimer(fd, flags int, setting *unix.ItimerSpec) (previous unix.ItimerSpec, err error)
	Epoll() (fd int, err error)
	EpollControl(epoll, operation, fd int, events uint32) error
	// EpollEvents does not wait.
	EpollEvents(epoll int, events []unix.EpollEvent) (int, error)
	// Splice and CopyRange use a descriptor's own position where its offset is nil.
	Splice(from int, fromOffset *int64, to int, toOffset *int64, count, flags int) (int, error)
	CopyRange(from int, fromOffset *int64, to int, toOffset *int64, count int) (int, error)
	Sendfile(to, from int, offset *int64, count int) (int, error)
	Affinity(pid int) (unix.CPUSet, error)

	Attribute(file Target, name string, value []byte) (int, error)
	AttributeNames(file Target, names []byte) (int, error)
	SetAttribute(file Target, name string, value []byte, flags int) error
	RemoveAttribute(file Target, name string) error
}

// Target is a file whose extended attributes are meant.
type Target struct {
	Path   string
	FD     int
	IsFD   bool
	Follow bool // symbolic links
}

func (OS) EventFD(initial uint, flags int) (int, error) { return unix.Eventfd(initial, flags) }
func (OS) MemoryFD(name string, flags int) (int, error) { return unix.MemfdCreate(name, flags) }
func (OS) TimerFD(clock, flags int) (int, error)        { return unix.TimerfdCreate(clock, flags) }
func (OS) Epoll() (int, error)                          { return unix.EpollCreate1(unix.EPOLL_CLOEXEC) }

func (OS) SetTimer(fd, flags int, setting *unix.ItimerSpec) (previous unix.ItimerSpec, err error) {
	if setting == nil {
		err = unix.TimerfdGettime(fd, &previous)
	} else {
		err = unix.TimerfdSettime(fd, flags, setting, &previous)
	}
	return previous, err
}

func (OS) EpollControl(epoll, operation, fd int, events uint32) error {
	return unix.EpollCtl(epoll, operation, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}

func (OS) EpollEvents(epoll int, events []unix.EpollEvent) (int, error) {
	return unix.EpollWait(epoll, events, 0)
}

func (OS) Splice(from int, fromOffset *int64, to int, toOffset *int64, count, flags int) (int, error) {
	n, err := unix.Splice(from, fromOffset, to, toOffset, count, flags)
	return int(n), err
}

func (OS) CopyRange(from int, fromOffset *int64, to int, toOffset *int64, count int) (int, error) {
	return unix.CopyFileRange(from, fromOffset, to, toOffset, count, 0)
}

func (OS) Sendfile(to, from int, offset *int64, count int) (int, error) {
	return unix.Sendfile(to, from, offset, count)
}

func (OS) Affinity(pid int) (set unix.CPUSet, err error) {
	err = unix.SchedGetaffinity(pid, &set)
	return set, err
}

func (OS) Attribute(file Target, name string, value []byte) (int, error) {
	switch {
	case file.IsFD:
		return unix.Fgetxattr(file.FD, name, value)
	case file.Follow:
		return unix.Getxattr(file.Path, name, value)
	}
	return unix.Lgetxattr(file.Path, name, value)
}

func (OS) AttributeNames(file Target, names []byte) (int, error) {
	switch {
	case file.IsFD:
		return unix.Flistxattr(file.FD, names)
	case file.Follow:
		return unix.Listxattr(file.Path, names)
	}
	return unix.Llistxattr(file.Path, names)
}

func (OS) SetAttribute(file Target, name string, value []byte, flags int) error {
	switch {
	case file.IsFD:
		return unix.Fsetxattr(file.FD, name, value, flags)
	case file.Follow:
		return unix.Setxattr(file.Path, name, value, flags)
	}
	return unix.Lsetxattr(file.Path, name, value, flags)
}

func (OS) RemoveAttribute(file Target, name string) error {
	switch {
	case file.IsFD:
		return unix.Fremovexattr(file.FD, name)
	case file.Follow:
		return unix.Removexattr(file.Path, name)
	}
	return unix.Lremovexattr(file.Path, name)
}
