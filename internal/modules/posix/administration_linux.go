package posix

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/structseq"
)

var waitResult = structseq.New(structseq.Spec{
	Name: "posix.waitid_result", Doc: "What waitid has found.", Fields: "si_pid si_uid si_signo si_status si_code",
})

func administrationMembers() []object.Member {
	return slices.Concat(allIDMembers("uid"), allIDMembers("gid"), schedulingMembers(), ptyMembers(),
		numbered("CLD_", "EXITED KILLED DUMPED TRAPPED STOPPED CONTINUED", 1), numbered("P_", "ALL PID PGID PIDFD", 0),
		numbered("POSIX_FADV_", "NORMAL RANDOM SEQUENTIAL WILLNEED DONTNEED NOREUSE", 0),
		[]object.Member{
			waitResult, bind.F3("waitid(idtype, id, options, /)", waitFor),
			bind.F0("getlogin()", login),
			bind.F1("chroot(path)", func(t *object.Thread, path oscall.Path) (object.Value, error) {
				return oscall.None(t, func(h host.Host) error { return h.Chroot(path.Name) }, path.Object)
			}),
			bind.F3("posix_fallocate(fd, offset, length, /)", func(t *object.Thread, fd int32, offset, length int) (object.Value, error) {
				return oscall.None(t, func(h host.Host) error { return h.Allocate(int(fd), int64(offset), int64(length)) })
			}),
			bind.F4("posix_fadvise(fd, offset, length, advice, /)", func(t *object.Thread, fd int32, offset, length int, advice int32) (object.Value, error) {
				return oscall.None(t, func(h host.Host) error { return h.AdviseFile(int(fd), int64(offset), int64(length), int(advice)) })
			}),
		})
}

func allIDMembers(kind string) []object.Member {
	return []object.Member{
		bind.F0("getres"+kind+"()", func(t *object.Thread) (object.Value, error) {
			return get(t, func(h host.Host) ([3]int, error) { return h.AllIDs(kind == "gid") }, func(ids [3]int) object.Value { return intTuple(ids[:]...) })
		}),
		bind.F3("setres"+kind+"(real, effective, saved, /)", func(t *object.Thread, real, effective, saved oscall.ID) (object.Value, error) {
			return oscall.None(t, func(h host.Host) error {
				return h.SetAllIDs(kind == "gid", [3]int{int(real), int(effective), int(saved)})
			})
		}),
	}
}

func waitFor(t *object.Thread, kind, id, options int32) (object.Value, error) {
	var c host.ChildChange
	if err := oscall.Retry(t, -1, func(h host.Host) (_ bool, err error) {
		c, err = h.WaitFor(int(kind), int(id), int(options)|unix.WNOHANG)
		return c.PID != 0 || options&unix.WNOHANG != 0, err
	}); err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	if c.PID == 0 {
		return object.None, nil
	}
	return waitResult.Make(t, ints(int(c.PID), int(c.UID), int(c.Signal), int(c.Status), int(c.Code))...), nil
}

func login(t *object.Thread) (object.Value, error) {
	text, _ := host.ReadFile(t.Runtime.Host, "/proc/self/loginuid")
	uid, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 32)
	if err != nil { // the largest ID means that nobody has logged in
		return object.Nil, object.OSErrorFrom(t, unix.ENXIO)
	}
	account, err := callIn(t, "pwd", "getpwuid", object.Int64(uid))
	if object.ErrorIs(err, object.KeyError) {
		return object.Nil, object.OSErrorFrom(t, unix.ENOENT)
	} else if err != nil {
		return object.Nil, err
	}
	return object.GetItem(t, account, object.Int(0))
}

func ptyMembers() []object.Member {
	number := func(t *object.Thread, fd oscall.File) (n uint32, err error) {
		err = oscall.Control(t, int(fd), unix.TIOCGPTN, host.Bytes(&n))
		return n, err
	}
	return []object.Member{
		bind.F1("posix_openpt(oflag, /)", func(t *object.Thread, flags int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.Open(host.Cwd, "/dev/ptmx", int(flags), 0) })
		}),
		// The kernel has granted the terminal already.
		bind.F1("grantpt(fd, /)", func(t *object.Thread, fd oscall.File) (object.Value, error) {
			_, err := number(t, fd)
			return object.None, err
		}),
		bind.F1("unlockpt(fd, /)", func(t *object.Thread, fd oscall.File) (object.Value, error) {
			return object.None, oscall.Control(t, int(fd), unix.TIOCSPTLCK, host.Bytes(new(int32)))
		}),
		bind.F1("ptsname(fd, /)", func(t *object.Thread, fd oscall.File) (object.Value, error) {
			n, err := number(t, fd)
			return decoded("/dev/pts/" + strconv.Itoa(int(n))), err
		}),
	}
}
