package posix

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
)

const attributeSizeMax = 64 << 10

func extensionMembers() []object.Member {
	return append(slices.Concat(timerMembers("", "0.0", time.Second), timerMembers("_ns", "0", time.Nanosecond), administrationMembers()),
		bind.F2("eventfd(initval, flags=0x80000)", newEvent),
		bind.F1("eventfd_read(fd)", readEvent),
		bind.F2("eventfd_write(fd, value)", writeEvent),
		bind.F2("memfd_create(name, flags=1)", func(t *object.Thread, name oscall.Encoded, flags int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.MemoryFD(string(name), int(flags)) })
		}),
		bind.F2("timerfd_create(clockid, /, *, flags=0)", func(t *object.Thread, clock, flags int32) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.TimerFD(int(clock), int(flags)|unix.TFD_CLOEXEC) })
		}),
		bind.F2("pidfd_open(pid, flags=0)", openProcess),
		bind.F4("sendfile(out_fd, in_fd, offset, count)", sendFile),
		bind.F6("splice(src, dst, count, offset_src=None, offset_dst=None, flags=0)", splice),
		bind.F5("copy_file_range(src, dst, count, offset_src=None, offset_dst=None)", func(t *object.Thread, from, to int32, n size, start, target offset) (object.Value, error) {
			return oscall.Int(t, func(h host.Host) (int, error) { return h.CopyRange(int(from), start.at, int(to), target.at, int(n)) })
		}),
		bind.F0("getloadavg()", loadAverages),
		bind.F1("sched_getaffinity(pid, /)", affinity),
		bind.F2("getrandom(size, flags=0)", func(t *object.Thread, size int, _ int32) (object.Value, error) { return randomBytes(t, size) }),
		bind.Const("XATTR_SIZE_MAX", attributeSizeMax),
		bind.F3("getxattr(path, attribute, *, follow_symlinks=True)", attribute),
		bind.F2("listxattr(path=None, *, follow_symlinks=True)", attributeNames),
		bind.F5("setxattr(path, attribute, value, flags=0, *, follow_symlinks=True)", setAttribute),
		bind.F3("removexattr(path, attribute, *, follow_symlinks=True)", removeAttribute),
	)
}

func openProcess(t *object.Thread, pid, flags int32) (object.Value, error) {
	return oscall.Int(t, func(h host.Host) (int, error) {
		if flags&^unix.PIDFD_NONBLOCK != 0 {
			return 0, unix.EINVAL
		}
		fd, err := h.WatchExit(int(pid))
		if err == nil && flags != 0 {
			err = host.SetFlag(h, fd, unix.F_GETFL, unix.F_SETFL, unix.O_NONBLOCK, true)
		}
		return fd, err
	})
}

func newEvent(t *object.Thread, initial object.Value, flags int32) (object.Value, error) {
	n, err := object.Unsigned(t, initial, 32, "Python int too large for C unsigned int")
	if err != nil {
		return object.Nil, err
	}
	return oscall.Int(t, func(h host.Host) (int, error) { return h.EventFD(uint(n), int(flags)) })
}

func writeEvent(t *object.Thread, fd oscall.File, value object.Value) (object.Value, error) {
	n, err := object.Unsigned(t, value, 64, "Python int too large for C unsigned long long")
	if err == nil {
		_, err = write(t, int32(fd), binary.NativeEndian.AppendUint64(nil, n))
	}
	return object.None, err
}

func readEvent(t *object.Thread, fd oscall.File) (object.Value, error) {
	var value uint64
	_, err := count(t)(oscall.Read(t, int(fd), host.Bytes(&value)))
	return object.Uint64(value), err
}

// timerMembers declares the functions on timers that count in a unit.
func timerMembers(suffix, zero string, unit time.Duration) []object.Member {
	show := func(ts unix.Timespec) object.Value {
		if unit == time.Second {
			return seconds(ts)
		}
		return nanoseconds(ts)
	}
	exchange := func(t *object.Thread, fd oscall.File, flags int32, setting *unix.ItimerSpec) (object.Value, error) {
		return get(t, func(h host.Host) (unix.ItimerSpec, error) { return h.SetTimer(int(fd), int(flags), setting) },
			func(old unix.ItimerSpec) object.Value {
				return object.NewTuple(show(old.Value), show(old.Interval)).Value()
			})
	}
	return []object.Member{
		bind.F1("timerfd_gettime"+suffix+"(fd, /)", func(t *object.Thread, fd oscall.File) (object.Value, error) { return exchange(t, fd, 0, nil) }),
		bind.F4("timerfd_settime"+suffix+"(fd, /, *, flags=0, initial="+zero+", interval="+zero+")",
			func(t *object.Thread, fd oscall.File, flags int32, initial, interval object.Value) (object.Value, error) {
				first, err := oscall.DurationIn(t, initial, unit)
				if err != nil {
					return object.Nil, err
				}
				period, err := oscall.DurationIn(t, interval, unit)
				if err != nil {
					return object.Nil, err
				}
				return exchange(t, fd, flags, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(first)), Interval: unix.NsecToTimespec(int64(period))})
			}),
	}
}

// offset is a parameter that takes a position, or None for the descriptor's own.
type offset struct{ at *int64 }

func (o *offset) FromValue(t *object.Thread, v object.Value, _ string) error {
	if v.IsNone() {
		return nil
	}
	n, err := object.Size(t, v, object.OverflowError)
	o.at = new(int64(n))
	return err
}

// size is a parameter that takes a count of bytes.
type size int

func (s *size) FromValue(t *object.Thread, v object.Value, _ string) error {
	n, err := object.Size(t, v, object.OverflowError)
	if *s = size(n); n < 0 {
		return object.ValueError.Errorf("negative value for 'count' parameter")
	}
	return err
}

func sendFile(t *object.Thread, to, from int32, start offset, n int) (object.Value, error) {
	if err := oscall.AwaitReady(t, int(to), unix.POLLOUT); err != nil {
		return count(t)(0, err)
	}
	return oscall.Int(t, func(h host.Host) (int, error) { return h.Sendfile(int(to), int(from), start.at, n) })
}

func splice(t *object.Thread, from, to int32, n size, start, target offset, flags int32) (object.Value, error) {
	return oscall.Int(t, func(h host.Host) (int, error) {
		return h.Splice(int(from), start.at, int(to), target.at, int(n), int(flags))
	})
}

func loadAverages(t *object.Thread) (object.Value, error) {
	var load [3]float64
	data, err := host.ReadFile(t.Runtime.Host, "/proc/loadavg")
	if err == nil {
		_, err = fmt.Sscan(string(data), &load[0], &load[1], &load[2])
	}
	if err != nil {
		return object.Nil, object.OSError.Errorf("Load averages are unobtainable")
	}
	return object.NewTuple(object.Float(load[0]), object.Float(load[1]), object.Float(load[2])).Value(), nil
}

func affinity(t *object.Thread, pid int32) (object.Value, error) {
	allowed, err := t.Runtime.Host.Affinity(int(pid))
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	cpus := object.NewList(t)
	for cpu, total := 0, allowed.Count(); cpus.Len() < total; cpu++ {
		if allowed.IsSet(cpu) {
			cpus.Append(t, object.Int(cpu))
		}
	}
	return object.Call(t, object.SetType.Value(), cpus.Value())
}

// onAttributes makes a call about a file's extended attributes, after the function's audit event.
func onAttributes(t *object.Thread, function string, path oscall.PathOrFD, follow bool, call func(host.Host, host.Target) error, args ...object.Value) error {
	if err := checkFD(function, path, host.Cwd, follow); err != nil {
		return err
	}
	_, err := audit("os."+function, append([]object.Value{path.Object}, args...)...).then(t, func(h host.Host) error {
		return call(h, host.Target{Path: path.Name, FD: path.FD, IsFD: path.IsFD, Follow: follow})
	}, path.Object)
	return err
}

func attribute(t *object.Thread, path oscall.PathOrFD, name oscall.Path, follow bool) (object.Value, error) {
	value, n := make([]byte, attributeSizeMax), 0
	if err := onAttributes(t, "getxattr", path, follow, func(h host.Host, file host.Target) (err error) {
		n, err = h.Attribute(file, name.Name, value)
		return err
	}, name.Object); err != nil {
		return object.Nil, err
	}
	return oscall.Shrunk(value, n), nil
}

func attributeNames(t *object.Thread, path oscall.Folder, follow bool) (object.Value, error) {
	packed, n := make([]byte, attributeSizeMax), 0
	if err := onAttributes(t, "listxattr", path.PathOrFD, follow, func(h host.Host, file host.Target) (err error) {
		n, err = h.AttributeNames(file, packed)
		return err
	}); err != nil {
		return object.Nil, err
	}
	names := object.NewList(t)
	for name := range strings.FieldsFuncSeq(string(packed[:n]), func(r rune) bool { return r == 0 }) {
		names.Append(t, decoded(name))
	}
	return names.Value(), nil
}

func setAttribute(t *object.Thread, path oscall.PathOrFD, name oscall.Path, value []byte, flags int32, follow bool) (object.Value, error) {
	return object.None, onAttributes(t, "setxattr", path, follow, func(h host.Host, file host.Target) error {
		return h.SetAttribute(file, name.Name, value, int(flags))
	}, name.Object, object.NewBytes(value).Value(), object.Int(int(flags)))
}

func removeAttribute(t *object.Thread, path oscall.PathOrFD, name oscall.Path, follow bool) (object.Value, error) {
	return object.None, onAttributes(t, "removexattr", path, follow, func(h host.Host, file host.Target) error {
		return h.RemoveAttribute(file, name.Name)
	}, name.Object)
}
