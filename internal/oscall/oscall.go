// Package oscall is what the system modules share: calling the host from a
// Python thread, waiting in a way that signals can end, and converting paths,
// descriptors and times.
//
// Functions that call the host return its errors as they are, or an exception
// that a signal handler raised. object.OSErrorFrom takes both.
package oscall

import (
	"golang.org/x/sys/unix"

	"github.com/gorgon-py/gorgon/internal/host"
	"github.com/gorgon-py/gorgon/internal/lifetime"
	"github.com/gorgon-py/gorgon/internal/object"
	"github.com/gorgon-py/gorgon/internal/sched"
	"github.com/gorgon-py/gorgon/internal/sysconst"
)

// Do makes a call that may block, and so must touch no Python object. It calls
// again after a signal (PEP 475), and after closing dropped files if descriptors have run out.
func Do(t *object.Thread, call func(h host.Host) error) error {
	for searches := 0; ; {
		t.Block(sched.Wait{Kind: sched.ForIO})
		err := call(t.Runtime.Host)
		t.Unblock()
		switch exhausted := err == unix.EMFILE || err == unix.ENFILE; {
		case err == unix.EINTR:
			if err := t.Poll(); err != nil {
				return err
			}
		case exhausted && searches == 0:
			lifetime.FinalizeGarbage(t) // cheap, and it finds most dropped files
			searches++
		case exhausted && searches == 1:
			lifetime.Collect(t)
			searches++
		default:
			return err
		}
	}
}

// Get is Do for a call with a result.
func Get[T any](t *object.Thread, call func(h host.Host) (T, error)) (result T, err error) {
	err = Do(t, func(h host.Host) (err error) {
		result, err = call(h)
		return err
	})
	return result, err
}

// None is Do for a built-in that returns None or raises OSError.
func None(t *object.Thread, call func(h host.Host) error, filenames ...object.Value) (object.Value, error) {
	if err := Do(t, call); err != nil {
		return object.Nil, object.OSErrorFrom(t, err, filenames...)
	}
	return object.None, nil
}

// Int is Get for a built-in that returns an int or raises OSError.
func Int[T int | int64](t *object.Thread, call func(h host.Host) (T, error), filenames ...object.Value) (object.Value, error) {
	n, err := Get(t, call)
	if err != nil {
		return object.Nil, object.OSErrorFrom(t, err, filenames...)
	}
	return object.Int(int(n)), nil
}

// AddConstants binds a table of the system's constants in a module.
func AddConstants(t *object.Thread, m *object.Module, table []sysconst.Constant) {
	for _, c := range table {
		m.Set(t, c.Name, object.Int64(c.Value))
	}
}

// WarnUnclosed issues the ResourceWarning for source, from a finalizer.
func WarnUnclosed(t *object.Thread, source object.Value, what string) {
	if err := object.Warn(t, object.ResourceWarning, "unclosed %s%s", what, object.SafeRepr(t, source)); err != nil {
		object.Hooks.Unraisable(t, err, "Exception ignored while finalizing "+what+object.SafeRepr(t, source), object.Nil)
	}
}

// Control makes an ioctl request that reads or fills argument, or raises OSError.
func Control(t *object.Thread, fd int, request uint, argument []byte) error {
	_, err := Int(t, func(h host.Host) (int, error) { return h.IoctlBuffer(fd, request, argument) })
	return err
}
