package host

import (
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// GetTerminalAttributes is the ioctl request behind tcgetattr.
const GetTerminalAttributes = unix.TIOCGETA

// PipeBuffer is the size of the longest write to a pipe that is atomic.
const PipeBuffer = 512

// SocketNonBlocking is zero, as no flag in a socket's type makes it non-blocking.
const SocketNonBlocking = 0

// Extensions is what only macOS has.
type Extensions interface{}

const monotonicClock = unix.CLOCK_UPTIME_RAW

func volumeOf(st *unix.Statfs_t) Volume {
	return Volume{
		BlockSize: int64(st.Iosize), FragmentSize: int64(st.Bsize),
		Blocks: st.Blocks, BlocksFree: st.Bfree, BlocksAvailable: st.Bavail,
		Files: st.Files, FilesFree: st.Ffree,
		Flags: int64(st.Flags), NameMax: unix.NAME_MAX,
		ID: uint64(uint32(st.Fsid.Val[0])),
	}
}

func (OS) Mknod(dir int, path string, mode uint32, device int) error {
	switch {
	case dir != Cwd:
		return unix.ENOTSUP
	case mode&unix.S_IFMT == unix.S_IFIFO:
		return unix.Mkfifo(path, mode&^unix.S_IFMT)
	}
	return unix.Mknod(path, mode, device)
}

func (OS) Sync() error { return unix.Sync() }

func (OS) FsetTimes(fd int, times []unix.Timespec) error {
	var coarse []unix.Timeval
	for _, t := range times {
		coarse = append(coarse, unix.NsecToTimeval(t.Nano()))
	}
	return unix.Futimes(fd, coarse)
}

func dup2ClosingOnExec(fd, target int) error {
	return closingOnExec(func() ([]int, error) { return []int{target}, unix.Dup2(fd, target) })
}

func (OS) Pipe(flags int) (r, w int, err error) {
	fds := make([]int, 2)
	if flags&unix.O_CLOEXEC != 0 {
		err = closingOnExec(func() ([]int, error) { return fds, unix.Pipe(fds) })
	} else {
		err = unix.Pipe(fds)
	}
	for i := 0; i < len(fds) && err == nil; i++ {
		err = unix.SetNonblock(fds[i], flags&unix.O_NONBLOCK != 0)
	}
	return fds[0], fds[1], err
}

func unlockPty(master int) (slave string, err error) {
	for _, request := range []uint{unix.TIOCPTYGRANT, unix.TIOCPTYUNLK} {
		if err := unix.IoctlSetInt(master, request, 0); err != nil {
			return "", err
		}
	}
	name := make([]byte, 128)
	_, err = OS{}.IoctlBuffer(master, unix.TIOCPTYGNAME, name)
	return unix.ByteSliceToString(name), err
}

func (o OS) TerminalName(fd int) (string, error) {
	if err := checkTerminal(o, fd); err != nil {
		return "", err
	}
	name := make([]byte, unix.PathMax)
	_, err := o.FcntlBuffer(fd, unix.F_GETPATH, name)
	return unix.ByteSliceToString(name), err
}

func (OS) Poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if timeout < 0 {
		return unix.Poll(fds, -1)
	}
	const longest = 24 * time.Hour
	return unix.Poll(fds, int((min(timeout, longest)+time.Millisecond-1)/time.Millisecond))
}

func (OS) Accept(fd int) (int, unix.Sockaddr, error) {
	// Accept may block, so it cannot hold off forks as closingOnExec does.
	connection, address, err := unix.Accept(fd)
	if err == nil {
		unix.CloseOnExec(connection)
	}
	return connection, address, err
}

func (OS) WatchExit(pid int) (int, error) {
	queue, err := unix.Kqueue()
	if err != nil {
		return -1, err
	}
	exit := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD, Fflags: unix.NOTE_EXIT}
	if _, err := unix.Kevent(queue, []unix.Kevent_t{exit}, nil, nil); err != nil {
		_ = unix.Close(queue)
		return -1, err
	}
	return queue, nil
}

func (OS) Priority(which, who int) (int, error) { return unix.Getpriority(which, who) }

func (OS) Abort() error {
	// Go's own handler would print goroutines and exit with status 2.
	var defaultAction [3]uint64
	if _, err := result(unix.RawSyscall(unix.SYS_SIGACTION, uintptr(unix.SIGABRT), uintptr(unsafe.Pointer(&defaultAction)), 0)); err != nil {
		return err
	}
	return unix.Kill(unix.Getpid(), unix.SIGABRT)
}

func (o OS) ClockResolution(id int32) (time.Duration, error) {
	_, err := o.ReadClock(id)
	return time.Microsecond, err
}

func (OS) SetPriority(which, who, niceness int) error { return unix.Setpriority(which, who, niceness) }
