package host

import (
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// GetTerminalAttributes is the ioctl request behind tcgetattr.
const GetTerminalAttributes = unix.TCGETS

// PipeBuffer is the size of the longest write to a pipe that is atomic.
const PipeBuffer = 4096

// SocketNonBlocking is the flag in a socket's type that makes it non-blocking.
const SocketNonBlocking = unix.SOCK_NONBLOCK

const monotonicClock = unix.CLOCK_MONOTONIC

func volumeOf(st *unix.Statfs_t) Volume {
	const flagsAreValid = 0x20
	return Volume{
		BlockSize: st.Bsize, FragmentSize: st.Frsize,
		Blocks: st.Blocks, BlocksFree: st.Bfree, BlocksAvailable: st.Bavail,
		Files: st.Files, FilesFree: st.Ffree,
		Flags: st.Flags &^ flagsAreValid, NameMax: st.Namelen,
		ID: uint64(uint32(st.Fsid.Val[0])) | uint64(uint32(st.Fsid.Val[1]))<<32,
	}
}

func (OS) Mknod(dir int, path string, mode uint32, device int) error {
	return unix.Mknodat(dir, path, mode, device)
}

func (OS) Sync() error {
	unix.Sync()
	return nil
}

func (OS) FsetTimes(fd int, times []unix.Timespec) error {
	_, err := result(unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(fd), 0, uintptr(unsafe.Pointer(unsafe.SliceData(times))), 0, 0, 0))
	return err
}

func dup2ClosingOnExec(fd, target int) error { return unix.Dup3(fd, target, unix.O_CLOEXEC) }

func (OS) Pipe(flags int) (r, w int, err error) {
	var fds [2]int
	err = unix.Pipe2(fds[:], flags)
	return fds[0], fds[1], err
}

func unlockPty(master int) (slave string, err error) {
	if err := unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0); err != nil {
		return "", err
	}
	number, err := unix.IoctlGetUint32(master, unix.TIOCGPTN)
	return "/dev/pts/" + strconv.Itoa(int(number)), err
}

func (o OS) TerminalName(fd int) (string, error) {
	if err := checkTerminal(o, fd); err != nil {
		return "", err
	}
	return o.Readlink(Cwd, "/proc/self/fd/"+strconv.Itoa(fd))
}

func (OS) Poll(fds []unix.PollFd, timeout time.Duration) (int, error) {
	if timeout < 0 {
		return unix.Ppoll(fds, nil, nil)
	}
	limit := unix.NsecToTimespec(int64(timeout))
	return unix.Ppoll(fds, &limit, nil)
}

func (OS) Accept(fd int) (int, unix.Sockaddr, error) { return unix.Accept4(fd, unix.SOCK_CLOEXEC) }
func (OS) WatchExit(pid int) (int, error)            { return unix.PidfdOpen(pid, 0) }

func (OS) Priority(which, who int) (int, error) {
	// The kernel biases its answer to keep it positive.
	biased, err := unix.Getpriority(which, who)
	return 20 - biased, err
}

func (OS) Abort() error {
	// Go's own handler would print goroutines and exit with status 2.
	var defaultAction [4]uint64
	const signalSetSize = 8
	if _, err := result(unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGABRT),
		uintptr(unsafe.Pointer(&defaultAction)), 0, signalSetSize, 0, 0)); err != nil {
		return err
	}
	return unix.Tgkill(unix.Getpid(), unix.Gettid(), unix.SIGABRT)
}

func (OS) ClockResolution(id int32) (time.Duration, error) {
	var resolution unix.Timespec
	err := unix.ClockGetres(id, &resolution)
	return time.Duration(resolution.Nano()), err
}
