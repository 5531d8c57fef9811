package host

import (
	"strconv"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/scratch"
)

func (OS) Read(fd int, p []byte) (int, error)                 { return unix.Read(fd, p) }
func (OS) Write(fd int, p []byte) (int, error)                { return unix.Write(fd, p) }
func (OS) Pread(fd int, p []byte, offset int64) (int, error)  { return unix.Pread(fd, p, offset) }
func (OS) Pwrite(fd int, p []byte, offset int64) (int, error) { return unix.Pwrite(fd, p, offset) }
func (OS) Fchdir(fd int) error                                { return unix.Fchdir(fd) }
func (OS) Fchmod(fd int, mode uint32) error                   { return unix.Fchmod(fd, mode) }
func (OS) Fchown(fd, uid, gid int) error                      { return unix.Fchown(fd, uid, gid) }
func (OS) Ftruncate(fd int, size int64) error                 { return unix.Ftruncate(fd, size) }
func (OS) Fsync(fd int) error                                 { return unix.Fsync(fd) }
func (OS) Flock(fd, operation int) error                      { return unix.Flock(fd, operation) }
func (o OS) Dup(fd int) (int, error)                          { return o.Fcntl(fd, unix.F_DUPFD_CLOEXEC, 0) }

func (OS) Lseek(fd int, offset int64, whence int) (int64, error) {
	return unix.Seek(fd, offset, whence)
}

func (o OS) PollOrWake(fds []unix.PollFd, timeout time.Duration) (int, error) {
	return o.Poll(fds, timeout)
}

func (OS) Fstat(fd int) (st Stat, err error) {
	err = unix.Fstat(fd, &st)
	return st, err
}

func (OS) Fstatfs(fd int) (Volume, error) {
	var st unix.Statfs_t
	err := unix.Fstatfs(fd, &st)
	return volumeOf(&st), err
}

func (OS) Fcntl(fd, command, argument int) (int, error) {
	return unix.FcntlInt(uintptr(fd), command, argument)
}

func (OS) FcntlBuffer(fd, command int, argument []byte) (int, error) {
	return control(unix.SYS_FCNTL, fd, uintptr(command), argument)
}

func (OS) Ioctl(fd int, request uint, argument int) (int, error) {
	return result(unix.Syscall(unix.SYS_IOCTL, uintptr(fd), uintptr(request), uintptr(argument)))
}

func (OS) IoctlBuffer(fd int, request uint, argument []byte) (int, error) {
	return control(unix.SYS_IOCTL, fd, uintptr(request), argument)
}

func control(call uintptr, fd int, request uintptr, argument []byte) (int, error) {
	return result(unix.Syscall(call, uintptr(fd), request, uintptr(unsafe.Pointer(unsafe.SliceData(argument)))))
}

func result(r, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(r), nil
}

func (OS) ReadDir(fd int) ([]DirEntry, error) {
	// The spare room lets the last record be read as a whole unix.Dirent.
	const size = 8 << 10
	loan := scratch.Bytes.BorrowSized(size + int(unsafe.Sizeof(unix.Dirent{})))
	defer loan.Return()
	records := loan.Items
	for {
		n, err := unix.ReadDirent(fd, records[:size])
		if err != nil || n == 0 {
			return nil, err
		}
		if entries := parseDirEntries(records[:n]); len(entries) > 0 {
			return entries, nil
		}
	}
}

func parseDirEntries(records []byte) []DirEntry {
	const usualRecord = 32
	entries := make([]DirEntry, 0, len(records)/usualRecord)
	for len(records) > 0 {
		record := (*unix.Dirent)(unsafe.Pointer(&records[0]))
		name := unix.ByteSliceToString(records[unsafe.Offsetof(record.Name):record.Reclen])
		if name != "." && name != ".." {
			entries = append(entries, DirEntry{name, record.Ino, record.Type})
		}
		records = records[record.Reclen:]
	}
	return entries
}

func (o OS) OpenDescriptors() (fds []int, err error) {
	dir, err := o.Open(Cwd, "/dev/fd", unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = o.Close(dir) }()
	for {
		entries, err := o.ReadDir(dir)
		if len(entries) == 0 {
			return fds, err
		}
		for _, entry := range entries {
			if fd, err := strconv.Atoi(entry.Name); err == nil && fd != dir && !isReserved(fd) {
				fds = append(fds, fd)
			}
		}
	}
}

func (o OS) OpenPty() (master, slave int, err error) {
	const flags = unix.O_RDWR | unix.O_NOCTTY
	if master, err = o.Open(Cwd, "/dev/ptmx", flags, 0); err != nil {
		return -1, -1, err
	}
	name, err := unlockPty(master)
	if err == nil {
		slave, err = o.Open(Cwd, name, flags, 0)
	}
	if err != nil {
		_ = o.Close(master)
		return -1, -1, err
	}
	return master, slave, nil
}

// IsTerminal reports whether a descriptor of h is a terminal.
func IsTerminal(h Host, fd int) bool { return checkTerminal(h, fd) == nil }

func checkTerminal(h Host, fd int) error {
	var attributes [unsafe.Sizeof(unix.Termios{})]byte
	_, err := h.IoctlBuffer(fd, GetTerminalAttributes, attributes[:])
	return err
}

// Bytes returns the memory of a pointer-free structure, as an argument for
// IoctlBuffer, FcntlBuffer or a socket option.
func Bytes[T any](structure *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(structure)), unsafe.Sizeof(*structure))
}

// SetFlag changes one of the flags that a pair of fcntl commands gets and sets.
func SetFlag(h Host, fd, getter, setter, flag int, on bool) error {
	flags, err := h.Fcntl(fd, getter, 0)
	if err == nil && (flags&flag != 0) != on {
		_, err = h.Fcntl(fd, setter, flags^flag)
	}
	return err
}
