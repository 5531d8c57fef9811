// Package fcntl is the module of descriptor controls and file locks.
package fcntl

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/bind"
	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/oscall"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

func init() {
	object.RegisterModule("fcntl", func(t *object.Thread, m *object.Module) error {
		m.Add(t, bind.Const("FASYNC", unix.O_ASYNC),
			bind.F3("fcntl(fd, cmd, arg=0, /)", fcntl),
			bind.F4("ioctl(fd, request, arg=0, mutate_flag=True, /)", ioctl),
			bind.F2("flock(fd, operation, /)", flock),
			bind.F5("lockf(fd, cmd, len=0, start=0, whence=0, /)", lockf))
		oscall.AddConstants(t, m, sysconst.Fcntl)
		return nil
	})
}

const (
	longestArgument = 1024
	// slack keeps a request that writes more than it was given from reaching other
	// objects. It is the largest size that an ioctl request can encode.
	slack = 1 << 14
)

// control makes a call with a copy of data, and returns the copy as the system left it.
func control(t *object.Thread, data []byte, call func(h host.Host, argument []byte) (int, error)) (result object.Value, changed []byte, err error) {
	argument := append(make([]byte, 0, len(data)+slack), data...)
	result, err = oscall.Int(t, func(h host.Host) (int, error) { return call(h, argument[:cap(argument)]) })
	return result, argument, err
}

// controlByValue is control for an immutable argument, whose changed copy is the result.
func controlByValue(t *object.Thread, function string, v object.Value, call func(host.Host, []byte) (int, error)) (object.Value, error) {
	var data []byte
	var err error
	if s, ok := object.AsStr(v); ok {
		data = []byte(s.String())
	} else if !object.HasBuffer(v) {
		return object.Nil, object.TypeError.Errorf("%s() argument 3 must be an integer, a bytes-like object, or a string, not %s", function, v.Type().FullName())
	} else if data, err = object.BytesOf(t, v); err != nil {
		return object.Nil, err
	}
	if len(data) > longestArgument {
		return object.Nil, object.ValueError.Errorf("%s argument 3 is too long", function)
	}
	_, changed, err := control(t, data, call)
	return object.NewBytes(changed).Value(), err
}

// controlByNumber passes 32 bits, too few to address the heap.
func controlByNumber(t *object.Thread, v object.Value, call func(h host.Host, argument int) (int, error)) (object.Value, error) {
	n, err := object.Size(t, v, object.OverflowError)
	if err != nil {
		return object.Nil, err
	}
	return oscall.Int(t, func(h host.Host) (int, error) { return call(h, int(int32(n))) })
}

func fcntl(t *object.Thread, fd oscall.File, command int32, argument object.Value) (object.Value, error) {
	if err := object.Hooks.Audit(t, "fcntl.fcntl", object.Int(int(fd)), object.Int(int(command)), argument); err != nil {
		return object.Nil, err
	}
	if object.HasIndex(argument) {
		return controlByNumber(t, argument, func(h host.Host, n int) (int, error) { return h.Fcntl(int(fd), int(command), n) })
	}
	return controlByValue(t, "fcntl", argument, func(h host.Host, p []byte) (int, error) { return h.FcntlBuffer(int(fd), int(command), p) })
}

func ioctl(t *object.Thread, fd oscall.File, request int, argument object.Value, mutate bool) (object.Value, error) {
	if err := object.Hooks.Audit(t, "fcntl.ioctl", object.Int(int(fd)), object.Int(request), argument); err != nil {
		return object.Nil, err
	}
	if object.HasIndex(argument) {
		return controlByNumber(t, argument, func(h host.Host, n int) (int, error) { return h.Ioctl(int(fd), uint(request), n) })
	}
	call := func(h host.Host, p []byte) (int, error) { return h.IoctlBuffer(int(fd), uint(request), p) }
	if memory, err := object.WritableBytesOf(t, argument); mutate && err == nil {
		result, changed, err := control(t, memory, call)
		copy(memory, changed)
		return result, err
	}
	return controlByValue(t, "ioctl", argument, call)
}

// acquire takes a lock by repeated attempts, since no signal could end a wait in the kernel.
func acquire(t *object.Thread, operation int32, attempt func(host.Host) error) (object.Value, error) {
	if err := oscall.Retry(t, -1, func(h host.Host) (bool, error) {
		if err := attempt(h); operation&unix.LOCK_NB != 0 || err != unix.EAGAIN && err != unix.EACCES {
			return true, err
		}
		return false, nil
	}); err != nil {
		return object.Nil, object.OSErrorFrom(t, err)
	}
	return object.None, nil
}

func flock(t *object.Thread, fd oscall.File, operation int32) (object.Value, error) {
	if err := object.Hooks.Audit(t, "fcntl.flock", object.Int(int(fd)), object.Int(int(operation))); err != nil {
		return object.Nil, err
	}
	return acquire(t, operation, func(h host.Host) error { return h.Flock(int(fd), int(operation)|unix.LOCK_NB) })
}

func lockf(t *object.Thread, fd oscall.File, operation int32, length, start int, whence int32) (object.Value, error) {
	if err := object.Hooks.Audit(t, "fcntl.lockf", object.Int(int(fd)), object.Int(int(operation)), object.Int(length), object.Int(start), object.Int(int(whence))); err != nil {
		return object.Nil, err
	}
	lock := unix.Flock_t{Start: int64(start), Len: int64(length), Whence: int16(whence)}
	switch {
	case operation == unix.LOCK_UN:
		lock.Type = unix.F_UNLCK
	case operation&unix.LOCK_SH != 0:
		lock.Type = unix.F_RDLCK
	case operation&unix.LOCK_EX != 0:
		lock.Type = unix.F_WRLCK
	default:
		return object.Nil, object.ValueError.Errorf("unrecognized lockf argument")
	}
	return acquire(t, operation, func(h host.Host) error {
		_, err := h.FcntlBuffer(int(fd), unix.F_SETLK, host.Bytes(&lock))
		return err
	})
}
