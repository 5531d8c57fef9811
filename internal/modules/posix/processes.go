package posix

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var timesResult = structseq.New(structseq.Spec{
	Name: "posix.times_result", Doc: "times_result: Result from os.times().", Fields: "user system children_user children_system elapsed",
})

func processMembers() []object.Member {
	return []object.Member{
		timesResult, bind.F0("times()", times),
		bind.F0("getpid()", func(t *object.Thread) (object.Value, error) { return object.Int(t.Runtime.Host.Getpid()), nil }),
		bind.F0("getppid()", func(t *object.Thread) (object.Value, error) { return object.Int(t.Runtime.Host.Getppid()), nil }),
		bind.F1("getpgid(pid)", processGroup),
		bind.F0("getpgrp()", func(t *object.Thread) (object.Value, error) { return processGroup(t, 0) }),
		bind.F2("setpgid(pid, pgrp, /)", setProcessGroup),
		bind.F0("setpgrp()", func(t *object.Thread) (object.Value, error) { return setProcessGroup(t, 0, 0) }),
		bind.F1("getsid(pid, /)", func(t *object.Thread, pid int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.Getsid(int(pid)) })
		}),
		bind.F0("setsid()", func(t *object.Thread) (object.Value, error) { return oscall.None(t, host.Host.Setsid) }),
		bind.F2("getpriority(which, who)", func(t *object.Thread, which, who int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.Priority(int(which), int(who)) })
		}),
		bind.F3("setpriority(which, who, priority)", func(t *object.Thread, which, who, priority int32) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error { return h.SetPriority(int(which), int(who), int(priority)) })
		}),
		bind.F1("nice(increment, /)", nice),
		bind.F2("kill(pid, signal, /)", func(t *object.Thread, pid, signal int32) (object.Value, error) {
			return kill(t, audit("os.kill", ints(pid, signal)...), int(pid), signal)
		}),
		bind.F2("killpg(pgid, signal, /)", func(t *object.Thread, group, signal int32) (object.Value, error) {
			// Negated, these would name one process, or every process.
			if group < 0 || group == 1 {
				return object.Nil, object.OSErrorFrom(t, unix.EINVAL)
			}
			return kill(t, audit("os.killpg", ints(group, signal)...), -int(group), signal)
		}),
		bind.F1("_exit(status)", func(t *object.Thread, status int32) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error { return h.Exit(int(status)) })
		}),
		bind.F0("abort()", func(t *object.Thread) (object.Value, error) { return oscall.None(t, host.Host.Abort) }),
		bind.F0("wait()", func(t *object.Thread) (object.Value, error) { return waitPid(t, -1, 0) }),
		bind.F2("waitpid(pid, options, /)", waitPid),
		bind.F1("wait3(options)", func(t *object.Thread, options int32) (object.Value, error) { return waitWithUsage(t, -1, options) }),
		bind.F2("wait4(pid, options)", waitWithUsage),
		bind.F1("waitstatus_to_exitcode(status)", exitCode),
		statusTest("WCOREDUMP", func(s unix.WaitStatus) bool { return s&0x80 != 0 }),
		statusTest("WIFCONTINUED", unix.WaitStatus.Continued), statusTest("WIFEXITED", unix.WaitStatus.Exited),
		statusTest("WIFSIGNALED", unix.WaitStatus.Signaled), statusTest("WIFSTOPPED", unix.WaitStatus.Stopped),
		statusBits("WEXITSTATUS", 8, 0xff), statusBits("WSTOPSIG", 8, 0xff), statusBits("WTERMSIG", 0, 0x7f),
	}
}

func times(t *object.Thread) (object.Value, error) {
	var fields []object.Value
	for _, who := range []int{unix.RUSAGE_SELF, unix.RUSAGE_CHILDREN} {
		usage, err := t.Runtime.Host.Usage(who)
		if err != nil {
			return object.Nil, object.OSErrorFrom(t, err)
		}
		fields = append(fields, oscall.UsageFields(&usage)[:2]...)
	}
	return timesResult.Make(t, append(fields, object.Float(t.Runtime.Host.Monotonic().Seconds()))...), nil
}

func nice(t *object.Thread, increment int32) (object.Value, error) {
	return oscall.Int(t, func(h host.Host) (int, error) {
		niceness, err := h.Priority(unix.PRIO_PROCESS, 0)
		if err == nil {
			err = h.SetPriority(unix.PRIO_PROCESS, 0, niceness+int(increment))
		}
		if err != nil {
			return 0, err
		}
		return h.Priority(unix.PRIO_PROCESS, 0)
	})
}

func processGroup(t *object.Thread, pid int32) (object.Value, error) {
	return oscall.Int(t, func(h host.Host) (int, error) { return h.Getpgid(int(pid)) })
}

func setProcessGroup(t *object.Thread, pid, group int32) (object.Value, error) {
	return oscall.None(t, func(h host.Host) error { return h.Setpgid(int(pid), int(group)) })
}

func kill(t *object.Thread, e event, pid int, signal int32) (object.Value, error) {
	if err := e.raise(t); err != nil {
		return object.Nil, err
	}
	// Programs expect their handler to have run, but Go delivers signals through a goroutine.
	if 0 < signal && signal <= 64 && pid == t.Runtime.Host.Getpid() {
		if caught, err := object.Hooks.RaiseSignal(t, int(signal)); caught || err != nil {
			return object.None, err
		}
	}
	return oscall.None(t, func(h host.Host) error { return h.Kill(pid, unix.Signal(signal)) })
}

// wait never blocks in the system call, which no signal could interrupt.
func wait(t *object.Thread, pid, options int, usage *unix.Rusage) (found, status int, err error) {
	exit := -1
	if pid > 0 && options&unix.WNOHANG == 0 {
		if fd, err := t.Runtime.Host.WatchExit(pid); err == nil {
			exit = fd
			defer func() { _ = t.Runtime.Host.Close(fd) }()
		}
	}
	err = oscall.Retry(t, exit, func(h host.Host) (bool, error) {
		child, childStatus, err := h.Wait(pid, options|unix.WNOHANG, usage)
		found, status = child, int(childStatus)
		return found != 0 || options&unix.WNOHANG != 0, err
	})
	if err != nil {
		err = object.OSErrorFrom(t, err)
	}
	return found, status, err
}

func waitPid(t *object.Thread, pid, options int32) (object.Value, error) {
	found, status, err := wait(t, int(pid), int(options), nil)
	return intTuple(found, status), err
}

func waitWithUsage(t *object.Thread, pid, options int32) (object.Value, error) {
	var usage unix.Rusage
	found, status, err := wait(t, int(pid), int(options), &usage)
	return object.NewTuple(object.Int(found), object.Int(status), oscall.Usage.Make(t, oscall.UsageFields(&usage)...)).Value(), err
}

func exitCode(_ *object.Thread, status int32) (object.Value, error) {
	switch s := unix.WaitStatus(status); {
	case s.Exited():
		return object.Int(s.ExitStatus()), nil
	case s.Signaled():
		return object.Int(-int(s.Signal())), nil
	case s.Stopped():
		return object.Nil, object.ValueError.Errorf("process stopped by delivery of signal %d", int(s.StopSignal()))
	}
	return object.Nil, object.ValueError.Errorf("unknown wait status: %d", status)
}

func statusTest(name string, test func(unix.WaitStatus) bool) bind.Def {
	return bind.F1(name+"(status)", func(_ *object.Thread, status int32) (object.Value, error) {
		return object.Bool(test(unix.WaitStatus(status))), nil
	})
}

func statusBits(name string, shift, mask int) bind.Def {
	return bind.F1(name+"(status)", func(_ *object.Thread, status int32) (object.Value, error) {
		return object.Int(int(status) >> shift & mask), nil
	})
}
