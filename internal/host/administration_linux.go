package host

import (
	"os"
	"strconv"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Administration is the part of Extensions that daemons and supervisors use.
type Administration interface {
	WaitFor(kind, id, options int) (ChildChange, error)
	// SetAffinity and SetScheduling apply to all threads of this process, as a Python thread moves among them.
	SetAffinity(pid int, cpus unix.CPUSet) error
	Scheduling(pid int) (Scheduling, error)
	SetScheduling(pid int, s Scheduling) error
	TimeSlice(pid int) (time.Duration, error)
	// ProcessLimit only reads the limit if next is nil.
	ProcessLimit(pid, resource int, next *unix.Rlimit) (previous unix.Rlimit, err error)
	// AllIDs and SetAllIDs take the real, effective and saved IDs of the user or the group.
	AllIDs(ofGroup bool) ([3]int, error)
	SetAllIDs(ofGroup bool, ids [3]int) error
	Chroot(path string) error
	Allocate(fd int, offset, size int64) error
	AdviseFile(fd int, offset, size int64, advice int) error
}

// ChildChange is the start of the siginfo_t that waitid fills. Its PID is 0 if nothing has changed.
type ChildChange struct {
	Signal, _, Code, _ int32
	PID                int32
	UID                uint32
	Status             int32
}

// Scheduling is a process's policy, and its priority within that.
type Scheduling struct{ Policy, Priority int32 }

func (OS) WaitFor(kind, id, options int) (ChildChange, error) {
	var info unix.Siginfo
	err := unix.Waitid(kind, id, &info, options, nil)
	return *(*ChildChange)(unsafe.Pointer(&info)), err
}

// onThreads calls change for pid or, if that means this process, for each of its threads.
func onThreads(pid int, change func(id int) error) error {
	if err := change(pid); err != nil || pid != 0 && pid != unix.Getpid() {
		return err
	}
	// A new thread copies its creator, which may not have been reached yet.
	for done, again := map[string]bool{}, true; again; {
		tasks, err := os.ReadDir("/proc/self/task")
		if err != nil {
			return err
		}
		again = false
		for _, task := range tasks {
			if id, _ := strconv.Atoi(task.Name()); !done[task.Name()] {
				if err := change(id); err != nil && err != unix.ESRCH {
					return err
				}
				done[task.Name()], again = true, true
			}
		}
	}
	return nil
}

func (OS) SetPriority(which, who, niceness int) error {
	if which != unix.PRIO_PROCESS {
		return unix.Setpriority(which, who, niceness)
	}
	return onThreads(who, func(id int) error { return unix.Setpriority(which, id, niceness) })
}

func (OS) SetAffinity(pid int, cpus unix.CPUSet) error {
	return onThreads(pid, func(id int) error { return unix.SchedSetaffinity(id, &cpus) })
}

func (OS) Scheduling(pid int) (s Scheduling, err error) {
	policy, err := result(unix.Syscall(unix.SYS_SCHED_GETSCHEDULER, uintptr(pid), 0, 0))
	if s.Policy = int32(policy); err == nil {
		_, err = result(unix.Syscall(unix.SYS_SCHED_GETPARAM, uintptr(pid), uintptr(unsafe.Pointer(&s.Priority)), 0))
	}
	return s, err
}

func (OS) SetScheduling(pid int, s Scheduling) error {
	return onThreads(pid, func(id int) error {
		_, err := result(unix.Syscall(unix.SYS_SCHED_SETSCHEDULER, uintptr(id), uintptr(s.Policy), uintptr(unsafe.Pointer(&s.Priority))))
		return err
	})
}

func (OS) TimeSlice(pid int) (time.Duration, error) {
	var slice unix.Timespec
	_, err := result(unix.Syscall(unix.SYS_SCHED_RR_GET_INTERVAL, uintptr(pid), uintptr(unsafe.Pointer(&slice)), 0))
	return time.Duration(slice.Nano()), err
}

func (OS) ProcessLimit(pid, resource int, next *unix.Rlimit) (previous unix.Rlimit, err error) {
	err = unix.Prlimit(pid, resource, next, &previous)
	return previous, err
}

func (OS) AllIDs(ofGroup bool) (ids [3]int, _ error) {
	if ofGroup {
		ids[0], ids[1], ids[2] = unix.Getresgid()
	} else {
		ids[0], ids[1], ids[2] = unix.Getresuid()
	}
	return ids, nil
}

func (OS) SetAllIDs(ofGroup bool, ids [3]int) error {
	if ofGroup {
		return syscall.Setresgid(ids[0], ids[1], ids[2])
	}
	return syscall.Setresuid(ids[0], ids[1], ids[2])
}

func (OS) Chroot(path string) error                  { return unix.Chroot(path) }
func (OS) Allocate(fd int, offset, size int64) error { return unix.Fallocate(fd, 0, offset, size) }
func (OS) AdviseFile(fd int, offset, size int64, advice int) error {
	return unix.Fadvise(fd, offset, size, advice)
}
