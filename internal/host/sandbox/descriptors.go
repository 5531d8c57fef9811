package sandbox

import (
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
)

// settle makes a call on a real descriptor that never blocks look like one that
// does. It waits a moment, then fails with EINTR, on which callers poll and try again.
func (f *file) settle(events int16, err error) error {
	if err != unix.EAGAIN || !f.blocking.Load() {
		return err
	}
	const moment = 2 * time.Millisecond
	_, _ = system.Poll([]unix.PollFd{{Fd: int32(f.fd), Events: events}}, moment) // the next attempt meets any error
	return unix.EINTR
}

func (h *Host) Read(fd int, p []byte) (int, error) {
	return get(h, fd, func(f *file) (int, error) {
		if f.stream != nil {
			return f.stream.read()
		}
		f.demand()
		n, err := f.system.Read(f.fd, p)
		return n, f.settle(unix.POLLIN, err)
	})
}

func (h *Host) Write(fd int, p []byte) (int, error) {
	return get(h, fd, func(f *file) (int, error) {
		if f.stream != nil {
			return h.writeStream(f.stream, p)
		} else if f.readOnly {
			return 0, unix.EBADF
		}
		n, err := f.system.Write(f.fd, p)
		return n, f.settle(unix.POLLOUT, err)
	})
}

// getReal is get for a call that only a real descriptor can answer.
func getReal[T any](h *Host, fd int, use func(*file) (T, error)) (T, error) {
	return get(h, fd, func(f *file) (none T, _ error) {
		if f.stream != nil {
			return none, unix.ESPIPE
		}
		return use(f)
	})
}

// change is do for a call that alters a file.
func (h *Host) change(fd int, use func(real int) error) error {
	return h.do(fd, func(f *file) error {
		switch {
		case f.readOnly:
			return unix.EROFS
		case f.stream != nil:
			return unix.EINVAL
		}
		return use(f.fd)
	})
}

func (h *Host) Pread(fd int, p []byte, offset int64) (int, error) {
	return getReal(h, fd, func(f *file) (int, error) { return f.system.Pread(f.fd, p, offset) })
}

func (h *Host) Pwrite(fd int, p []byte, offset int64) (n int, err error) {
	err = h.change(fd, func(real int) (err error) {
		n, err = system.Pwrite(real, p, offset)
		return err
	})
	return n, err
}

func (h *Host) Lseek(fd int, offset int64, whence int) (int64, error) {
	return getReal(h, fd, func(f *file) (int64, error) { return f.system.Lseek(f.fd, offset, whence) })
}

func (h *Host) ReadDir(fd int) ([]host.DirEntry, error) {
	return getReal(h, fd, func(f *file) ([]host.DirEntry, error) { return f.system.ReadDir(f.fd) })
}

func (h *Host) Fstat(fd int) (host.Stat, error) {
	return get(h, fd, func(f *file) (host.Stat, error) {
		if f.stream != nil {
			return deviceStatus, nil
		}
		return f.system.Fstat(f.fd)
	})
}

func (h *Host) Fstatfs(fd int) (host.Volume, error) {
	return getReal(h, fd, func(f *file) (host.Volume, error) { return f.system.Fstatfs(f.fd) })
}

func (h *Host) Fchmod(fd int, mode uint32) error {
	return h.change(fd, func(real int) error { return system.Fchmod(real, mode&permissionBits) })
}

func (h *Host) FsetTimes(fd int, times []unix.Timespec) error {
	return h.change(fd, func(real int) error { return system.FsetTimes(real, times) })
}

func (h *Host) Ftruncate(fd int, size int64) error {
	return h.change(fd, func(real int) error { return system.Ftruncate(real, size) })
}

func (h *Host) Fsync(fd int) error { return h.change(fd, system.Fsync) }

func (h *Host) Flock(fd, operation int) error {
	return h.change(fd, func(real int) error { return system.Flock(real, operation|unix.LOCK_NB) })
}

func (h *Host) Fchdir(fd int) error               { return h.chdir(fd, ".") }
func (h *Host) Fchown(int, int, int) error        { return unix.EPERM }
func (h *Host) OpenPty() (int, int, error)        { return -1, -1, unix.EACCES }
func (h *Host) TerminalName(int) (string, error)  { return "", unix.ENOTTY }
func (h *Host) Ioctl(int, uint, int) (int, error) { return -1, unix.ENOTTY }

func (h *Host) Pipe(flags int) (r, w int, err error) {
	if r, w, err = system.Pipe(unix.O_CLOEXEC); err != nil {
		return -1, -1, err
	}
	blocking := flags&unix.O_NONBLOCK == 0
	fds, err := h.addPair(waitingFile(r, blocking), waitingFile(w, blocking), flags&unix.O_CLOEXEC == 0)
	return fds[0], fds[1], err
}

// Fcntl knows only the commands that cannot lead to a signal or to another process.
func (h *Host) Fcntl(fd, command, argument int) (int, error) {
	if command == unix.F_GETFD || command == unix.F_SETFD {
		return h.closeOnExec(fd, command, argument)
	}
	return get(h, fd, func(f *file) (int, error) {
		switch command {
		case unix.F_DUPFD, unix.F_DUPFD_CLOEXEC:
			if argument >= 0 {
				return h.install(f, argument, command == unix.F_DUPFD)
			}
		case unix.F_GETFL:
			return f.flags()
		case unix.F_SETFL:
			f.blocking.Store(argument&unix.O_NONBLOCK == 0)
			if f.stream != nil || f.waits {
				return 0, nil
			}
			return f.system.Fcntl(f.fd, command, argument&unix.O_APPEND)
		}
		return -1, unix.EINVAL
	})
}

func (f *file) flags() (flags int, err error) {
	switch {
	case f.stream != nil:
		flags = f.stream.access
	case !f.readOnly:
		flags, err = f.system.Fcntl(f.fd, unix.F_GETFL, 0)
	}
	if flags &^= unix.O_NONBLOCK; !f.blocking.Load() {
		flags |= unix.O_NONBLOCK
	}
	return flags, err
}

func (h *Host) FcntlBuffer(fd, command int, argument []byte) (int, error) {
	if command != unix.F_GETLK && command != unix.F_SETLK {
		return -1, unix.EINVAL
	}
	return getReal(h, fd, func(f *file) (int, error) { return f.system.FcntlBuffer(f.fd, command, argument) })
}

func (h *Host) IoctlBuffer(fd int, request uint, argument []byte) (int, error) {
	return get(h, fd, func(f *file) (int, error) {
		if request != bytesReadable || f.stream != nil {
			return -1, unix.ENOTTY
		}
		return f.system.IoctlBuffer(f.fd, request, argument)
	})
}

func (h *Host) Poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	return h.poll(fds, len(fds), timeout)
}

func (h *Host) PollOrWake(fds []unix.PollFd, timeout time.Duration) (int, error) {
	return h.poll(fds, len(fds)-1, timeout)
}

// poll translates the first so many of fds.
func (h *Host) poll(fds []unix.PollFd, own int, timeout time.Duration) (ready int, err error) {
	real := slices.Clone(fds)
	for i := range own {
		fds[i].Revents, real[i].Fd = 0, -1
		switch f := h.borrow(int(fds[i].Fd)); {
		case fds[i].Fd < 0:
		case f == nil:
			fds[i].Revents = unix.POLLNVAL
		default:
			defer func() { _ = f.release() }() // whoever closed it has had their answer
			if real[i].Fd = int32(f.fd); f.stream != nil {
				fds[i].Revents = fds[i].Events & (unix.POLLIN | unix.POLLOUT)
			}
			f.demand()
		}
		if fds[i].Revents != 0 {
			ready, timeout = ready+1, 0
		}
	}
	n, err := system.Poll(real, timeout)
	for i := range real {
		if i >= own || real[i].Fd >= 0 {
			fds[i].Revents = real[i].Revents
		}
	}
	return ready + n, err
}
