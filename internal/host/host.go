// Package host is the one door from a runtime to the operating system: files,
// descriptors, sockets, processes, the environment and the clock. An embedding
// program restricts a runtime by giving it another [Host].
//
// Methods mirror the system calls they are named for and fail with a
// [syscall.Errno], which may be EINTR. Names are raw bytes. Every descriptor
// that a method creates is closed on exec.
package host

import (
	"time"

	"golang.org/x/sys/unix"
)

// Cwd stands for the working directory where a method takes a directory
// descriptor that a relative path is resolved against.
const Cwd = unix.AT_FDCWD

// Host is all that a runtime can reach outside its own memory.
type Host interface {
	Files
	Descriptors
	Mappings
	Sockets
	Processes
	Identity
	Environment
	Clock
	Extensions
}

// Stat is the status of a file.
type Stat = unix.Stat_t

// DirEntry is a name in a directory, with what is known of it without a stat.
type DirEntry struct {
	Name  string
	Inode uint64
	Type  uint8 // one of unix.DT_*
}

// Volume describes a mounted file system, as statvfs does.
type Volume struct {
	BlockSize, FragmentSize             int64
	Blocks, BlocksFree, BlocksAvailable uint64
	Files, FilesFree                    uint64
	Flags, NameMax                      int64
	ID                                  uint64
}

// Files reaches files by name. Flags are unix.O_* for Open, else unix.AT_*.
type Files interface {
	Open(dir int, path string, flags int, mode uint32) (fd int, err error)
	Stat(dir int, path string, flags int) (Stat, error)
	Access(dir int, path string, mode uint32, flags int) error
	Chmod(dir int, path string, mode uint32, flags int) error
	Chown(dir int, path string, uid, gid, flags int) error
	// SetTimes sets the access and modification times; nil means now.
	SetTimes(dir int, path string, times []unix.Timespec, flags int) error
	Truncate(path string, size int64) error
	Mkdir(dir int, path string, mode uint32) error
	Mknod(dir int, path string, mode uint32, device int) error
	Link(oldDir int, oldPath string, newDir int, newPath string, flags int) error
	Symlink(target string, dir int, path string) error
	Readlink(dir int, path string) (string, error)
	Rename(oldDir int, oldPath string, newDir int, newPath string) error
	Unlink(dir int, path string, flags int) error
	Getwd() (string, error)
	Chdir(path string) error
	Umask(mask int) (previous int, err error)
	Statfs(path string) (Volume, error)
	Sync() error
	// NativePath returns the name under which a library that opens files itself may read and write path.
	NativePath(path string) (string, error)
}

// Descriptors works on what is open already.
type Descriptors interface {
	Close(fd int) error
	// OpenDescriptors lists the descriptors in use, in no order.
	OpenDescriptors() ([]int, error)
	Read(fd int, p []byte) (int, error)
	Write(fd int, p []byte) (int, error)
	Pread(fd int, p []byte, offset int64) (int, error)
	Pwrite(fd int, p []byte, offset int64) (int, error)
	Lseek(fd int, offset int64, whence int) (int64, error)
	// ReadDir returns the next few entries of a directory, and none at its end.
	// It leaves out "." and "..".
	ReadDir(fd int) ([]DirEntry, error)
	Fstat(fd int) (Stat, error)
	Fstatfs(fd int) (Volume, error)
	Fchdir(fd int) error
	Fchmod(fd int, mode uint32) error
	Fchown(fd, uid, gid int) error
	FsetTimes(fd int, times []unix.Timespec) error
	Ftruncate(fd int, size int64) error
	Fsync(fd int) error
	Flock(fd, operation int) error
	Dup(fd int) (int, error)
	Dup2(fd, target int, inheritable bool) error
	// Pipe takes unix.O_CLOEXEC and unix.O_NONBLOCK, and sets no other flag.
	Pipe(flags int) (r, w int, err error)
	OpenPty() (master, slave int, err error)
	TerminalName(fd int) (string, error)
	Fcntl(fd, command, argument int) (int, error)
	FcntlBuffer(fd, command int, argument []byte) (int, error)
	Ioctl(fd int, request uint, argument int) (int, error)
	IoctlBuffer(fd int, request uint, argument []byte) (int, error)
	// Poll waits without limit if timeout is negative.
	Poll(fds []unix.PollFd, timeout time.Duration) (ready int, err error)
	// PollOrWake is Poll where the last of fds is a thread's wake descriptor,
	// which is the process's own however the host numbers its descriptors.
	PollOrWake(fds []unix.PollFd, timeout time.Duration) (ready int, err error)
}

// Sockets makes and addresses sockets, which are descriptors otherwise.
type Sockets interface {
	Socket(family, kind, protocol int) (fd int, err error)
	SocketPair(family, kind, protocol int) ([2]int, error)
	Bind(fd int, address unix.Sockaddr) error
	Listen(fd, backlog int) error
	Accept(fd int) (int, unix.Sockaddr, error)
	Connect(fd int, address unix.Sockaddr) error
	Shutdown(fd, how int) error
	LocalAddress(fd int) (unix.Sockaddr, error)
	PeerAddress(fd int) (unix.Sockaddr, error)
	// Send sends to the connected peer if to is nil.
	Send(fd int, p, control []byte, to unix.Sockaddr, flags int) (int, error)
	Receive(fd int, p, control []byte, flags int) (Received, error)
	// SocketOption fills value and returns how much of it was used.
	SocketOption(fd, level, option int, value []byte) (int, error)
	SetSocketOption(fd, level, option int, value []byte) error
	Resolver
}

// Received describes one message taken from a socket.
type Received struct {
	Size, ControlSize, Flags int
	From                     unix.Sockaddr
}

// Processes starts, signals and inspects processes, this one included.
type Processes interface {
	Spawn(child *Child) (pid int, err error)
	Exec(path string, args, env []string) error
	Wait(pid, options int, usage *unix.Rusage) (found int, status unix.WaitStatus, err error)
	// WatchExit returns a descriptor that becomes readable when pid has ended.
	WatchExit(pid int) (fd int, err error)
	Kill(pid int, signal unix.Signal) error
	// Exit ends the process at once. It returns only if that is refused.
	Exit(status int) error
	// Abort is Exit by SIGABRT.
	Abort() error
	Getpid() int
	Getppid() int
	Getpgid(pid int) (int, error)
	Setpgid(pid, group int) error
	Getsid(pid int) (int, error)
	Setsid() error
	Priority(which, who int) (int, error)
	SetPriority(which, who, niceness int) error
	Usage(who int) (unix.Rusage, error)
	Limit(resource int) (unix.Rlimit, error)
	SetLimit(resource int, limit unix.Rlimit) error
}

// Identity is who the process runs as, and who else there is.
type Identity interface {
	UserIDs() (real, effective int)
	GroupIDs() (real, effective int)
	Groups() ([]int, error)
	Setuid(uid int) error
	Setgid(gid int) error
	// Setreuid and Setregid leave alone an ID given as -1.
	Setreuid(real, effective int) error
	Setregid(real, effective int) error
	SetGroups(gids []int) error
}

// Environment is the process's variables and the machine it runs on.
type Environment interface {
	Environ() []string
	LookupEnv(name string) (value string, ok bool)
	Setenv(name, value string) error
	Unsetenv(name string) error
	Executable() (string, error)
	Uname() (unix.Utsname, error)
	// CPUCount is the number of processors that the process may use.
	CPUCount() int
	Random(p []byte) error
	// Confined reports whether the runtime may reach only what it has been granted.
	Confined() bool
}

// Clock tells the time.
type Clock interface {
	Now() time.Time
	// Monotonic is the time since an arbitrary moment.
	Monotonic() time.Duration
	// ReadClock and ClockResolution take one of unix.CLOCK_*.
	ReadClock(id int32) (time.Duration, error)
	ClockResolution(id int32) (time.Duration, error)
}

// OS is the unrestricted [Host]: the operating system itself.
type OS struct{}

var _ Host = OS{}

// Confined is h.Confined.
func Confined(h Host) bool { return h.Confined() }
