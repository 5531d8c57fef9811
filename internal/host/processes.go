package host

import (
	"path"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// Child describes a process to start.
type Child struct {
	Path      string
	Args, Env []string
	Dir       string // "" for this process's

	// Descriptors maps the child's descriptors to this process's, or to -1 for
	// one that it must not have. With Inherit, it also gets all the others that
	// are inheritable.
	Descriptors map[int]int
	Inherit     bool

	NewSession   bool
	ProcessGroup *int // 0 for a new one
	Credential   *syscall.Credential
	Umask        *int
}

func (o OS) Spawn(child *Child) (int, error) {
	// Most of the names that a search of PATH tries are missing, and this is cheaper than a fork.
	if path.IsAbs(child.Path) && o.Access(Cwd, child.Path, unix.F_OK, 0) == unix.ENOENT {
		return 0, unix.ENOENT
	}
	files, err := o.descriptorTable(child)
	if err != nil {
		return 0, err
	}
	system := &syscall.SysProcAttr{Setsid: child.NewSession, Credential: child.Credential}
	if child.ProcessGroup != nil {
		system.Setpgid, system.Pgid = true, *child.ProcessGroup
	}
	if child.Umask != nil {
		// Go runs nothing between fork and exec, so the mask can only be inherited.
		defer unix.Umask(unix.Umask(*child.Umask))
	}
	return syscall.ForkExec(child.Path, child.Args,
		&syscall.ProcAttr{Dir: child.Dir, Env: child.Env, Files: files, Sys: system})
}

// descriptorTable says what becomes of every inheritable descriptor, since Go
// neither closes those beyond its table nor keeps from overwriting them.
func (o OS) descriptorTable(child *Child) ([]uintptr, error) {
	const closed = ^uintptr(0)
	open, err := o.OpenDescriptors()
	if err != nil {
		return nil, err
	}
	var table []uintptr
	set := func(fd int, source uintptr) {
		if missing := fd + 1 - len(table); missing > 0 {
			table = append(table, slices.Repeat([]uintptr{closed}, missing)...)
		}
		table[fd] = source
	}
	for _, fd := range open {
		if flags, err := o.Fcntl(fd, unix.F_GETFD, 0); err != nil || flags&unix.FD_CLOEXEC != 0 {
			continue
		}
		if child.Inherit || fd <= unix.Stderr {
			set(fd, uintptr(fd))
		} else {
			set(fd, closed)
		}
	}
	for fd, source := range child.Descriptors {
		set(fd, uintptr(source))
	}
	return table, nil
}

func (OS) Wait(pid, options int, usage *unix.Rusage) (found int, status unix.WaitStatus, err error) {
	found, err = unix.Wait4(pid, &status, options, usage)
	return found, status, err
}

func (OS) Exit(status int) error {
	unix.Exit(status)
	return nil
}

func (OS) Exec(path string, args, env []string) error { return unix.Exec(path, args, env) }
func (OS) Kill(pid int, signal unix.Signal) error     { return unix.Kill(pid, signal) }
func (OS) Getpid() int                                { return unix.Getpid() }
func (OS) Getppid() int                               { return unix.Getppid() }
func (OS) Getpgid(pid int) (int, error)               { return unix.Getpgid(pid) }
func (OS) Setpgid(pid, group int) error               { return unix.Setpgid(pid, group) }
func (OS) Getsid(pid int) (int, error)                { return unix.Getsid(pid) }

func (OS) Setsid() error {
	_, err := unix.Setsid()
	return err
}

func (OS) Usage(who int) (usage unix.Rusage, err error) {
	err = unix.Getrusage(who, &usage)
	return usage, err
}

func (OS) Limit(resource int) (limit unix.Rlimit, err error) {
	err = unix.Getrlimit(resource, &limit)
	return limit, err
}

func (OS) SetLimit(resource int, limit unix.Rlimit) error { return unix.Setrlimit(resource, &limit) }

// The syscall package changes the identity of all threads, not only the caller's.

func (OS) UserIDs() (real, effective int)     { return unix.Getuid(), unix.Geteuid() }
func (OS) GroupIDs() (real, effective int)    { return unix.Getgid(), unix.Getegid() }
func (OS) Groups() ([]int, error)             { return unix.Getgroups() }
func (OS) Setuid(uid int) error               { return syscall.Setuid(uid) }
func (OS) Setgid(gid int) error               { return syscall.Setgid(gid) }
func (OS) Setreuid(real, effective int) error { return syscall.Setreuid(real, effective) }
func (OS) Setregid(real, effective int) error { return syscall.Setregid(real, effective) }
func (OS) SetGroups(gids []int) error         { return syscall.Setgroups(gids) }
